"""The `check` command."""

from ..options import Assignments, Json, PolicyName, ScenarioName, open_for_policy


def command(
    scenario: ScenarioName,
    policy: PolicyName = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Validate a scenario without training."""
    from ...runs.runner import check
    from ...scenario.unread import unread_in_file
    from ..output import out, print_json
    from ..scenario_view import show_checked

    start = check(open_for_policy(scenario, assignments, policy), policy)
    loaded, unread = start.scenario, unread_in_file(start.scenario, policy)
    if as_json:
        facts = {
            "policy": start.policy,
            "tasks": len(loaded.tasks),
            "skipped": len(loaded.skipped),
            "targets": [target.name for target in loaded.targets],
            "tests": {test.name: len(test.levels) for test in loaded.tests},
            "unread": unread,
        }
        print_json({"scenario": loaded.name, **facts, "settings": loaded.table})
        return
    out.print(f"{scenario} is valid.", style="green", soft_wrap=True)
    show_checked(loaded, start.policy, unread)
