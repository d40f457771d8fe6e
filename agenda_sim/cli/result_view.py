"""A run's result, for people or as JSON."""

from ..analysis import run_summary
from ..runs.result import Result
from .output import out, print_json


def show_result(result: Result, as_json: bool, **more_json: object) -> None:
    """Print the summary of a run, or with `as_json`, its JSON and `more_json`."""
    if as_json:
        print_json(result.to_json() | more_json)
        return
    out.print(run_summary.heading(result), style="bold")
    colours = {True: "green", False: "yellow", None: None}
    out.print(run_summary.ending(result), style=colours[result.reached if result.ending else None])
    after_table = False
    for part in run_summary.details(result):
        is_table = not isinstance(part, str)
        if is_table or after_table:
            out.print()
        out.print(part)
        after_table = is_table
    out.print(f"\ndigest {result.digest}", style="dim", soft_wrap=True)
