from ..options import Assignments, Json, PolicyName, ScenarioName, Seed, open_scenario


def command(
    scenario: ScenarioName,
    seed: Seed = None,
    policy: PolicyName = None,
    assignments: Assignments = None,
    as_json: Json = False,
) -> None:
    """Run a scenario once, headless."""
    from ...experiments.runner import Run
    from ..progress import progress_bar
    from ..result_view import show_result

    loaded = open_scenario(scenario, assignments)
    with progress_bar() as pacer:
        result = Run(loaded, policy, seed, pacers=[pacer]).play()
    show_result(result, as_json)
