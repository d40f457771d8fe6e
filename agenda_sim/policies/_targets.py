"""Training on every target, for the policies that end there."""

from typing import Any

from agenda_sim.engine.agenda import Agenda


def train_on_targets(agenda: Agenda, **rules: Any) -> None:
    """Train on the target, or on an even mix of several. `rules` are keywords of `train`."""
    if agenda.position not in agenda.targets:
        agenda.move(agenda.target)
    mix = dict.fromkeys(agenda.targets, 1.0) if len(agenda.targets) > 1 else None
    agenda.train(mix=mix, **rules)
