"""Plain spellings of our symbols, for an output whose encoding lacks them, such as cp1252."""

import codecs

SPELL_OUT = "agenda-sim"
"""The name of the error handler, as `errors=` takes it."""

_SPELLINGS = {
    **{"→": "->", "≥": ">=", "≤": "<=", "∞": "inf", "×": "x", "·": "|", "…": "..."},
    **{"─": "-", "–": "-", "−": "-", "ν": "nu", "ε": "epsilon", "ρ": "rho"},
}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(_SPELLINGS.get(each, ascii(each)[1:-1]) for each in lacking), error.end


codecs.register_error(SPELL_OUT, _spell_out)
