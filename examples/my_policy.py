"""A policy in ten lines: agenda-sim compare gridworld-agenda --policy my_policy.py:climb"""

import agenda_sim as sim


def climb(agenda: sim.Agenda) -> None:
    for task in sorted(agenda.pool, key=lambda task: task.states):
        agenda.explain(f"the smallest task left, with about {task.states:,.0f} states")
        agenda.move(task)
        agenda.train(mastered=agenda.options.get("wins", 2))
    agenda.move(agenda.target)
    agenda.train()  # until the threshold or the budget
