from ..options import Json


def command(as_json: Json = False) -> None:
    """List the built-in scenarios."""
    from ...scenario.builtin import builtin_descriptions
    from ..output import out, print_json, table

    descriptions = builtin_descriptions()
    if as_json:
        print_json(descriptions)
        return
    rows = table("Scenario", "What it shows")
    rows.columns[0].no_wrap = True
    for row in descriptions.items():
        rows.add_row(*row)
    out.print(rows)
