from ..options import Assignments, Json, PolicyName, ScenarioName, open_for_policy


def command(
    scenario: ScenarioName,
    policy: PolicyName = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Validate a scenario without training."""
    from ...runs.runner import check
    from ..output import out, print_json
    from ..result_view import goal

    start = check(open_for_policy(scenario, assignments, policy), policy)
    loaded, name, tasks = start.scenario, start.policy, len(start.tasks)
    budget, threshold = loaded.file.agenda.budget_steps, loaded.threshold
    if as_json:
        facts = {"policy": name, "tasks": tasks, "skipped": len(loaded.skipped)}
        print_json({"scenario": loaded.name, **facts, "settings": loaded.table})
        return
    skipped = f" ({len(loaded.skipped):,} skipped: see graph)" if loaded.skipped else ""
    until = "" if threshold is None else f", or until {goal(threshold)}"
    out.print(f"{scenario} is valid.", style="green", soft_wrap=True)
    out.print(f"Tasks   {tasks:,} of {loaded.file.domain}{skipped}")
    out.print(f"Policy  {name}, for {budget:,} steps{until}", soft_wrap=True)
