"""The `list` command."""

from ..options import Json


def command(as_json: Json = False) -> None:
    """List the built-in scenarios."""
    from ...analysis.text_table import TextTable
    from ...scenario.builtin import builtin_descriptions
    from ..output import out, print_json

    descriptions = builtin_descriptions()
    if as_json:
        print_json(descriptions)
        return
    rows = [{"Scenario": name, "What it shows": text} for name, text in descriptions.items()]
    out.print(TextTable("", rows, list(rows[0])))
