"""Plain spellings of our symbols, for an output whose encoding lacks them, such as cp1252."""

import codecs
import unicodedata

SPELL_OUT = "agenda-sim"
"""The name of the error handler, as `errors=` takes it."""

_SPELLINGS = {
    **{"→": "->", "≥": ">=", "≤": "<=", "∞": "inf", "×": "x", "·": "|", "…": "..."},
    **{"─": "-", "–": "-", "−": "-"},
}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    lacking = error.object[error.start : error.end]
    return "".join(map(_spelling, lacking)), error.end


def _spelling(symbol: str) -> str:
    greek, _, letter = unicodedata.name(symbol, "").partition("GREEK SMALL LETTER ")
    return letter.lower() if letter and not greek else _SPELLINGS.get(symbol, ascii(symbol)[1:-1])


codecs.register_error(SPELL_OUT, _spell_out)
