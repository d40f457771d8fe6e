"""One side of a race."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from .dry_run import DryRun
from .run_playback import RunPlayback
from .setup import Setup
from .turns import Turn


@dataclass
class Racer:
    """A run in a race, with a name that tells it from the other."""

    name: str
    setup: Setup
    playback: RunPlayback
    dry_run: DryRun | None = None

    @property
    def finish(self) -> int | None:
        """The step at which it reaches the threshold, if that is known."""
        if ended := self.playback.run_view.ended:
            return ended.step if ended.reached else None
        return self.dry_run.finish if self.dry_run else None

    def lasts_beyond(self, step: int) -> bool:
        """Whether it is known not to have reached the threshold by `step`."""
        ahead = self.dry_run if self.dry_run and self.dry_run.exact else self.playback
        return ahead.steps > step


def line_up(setups: Sequence[Setup], on_rest: Callable[[], object], turn: Turn) -> list[Racer]:
    """A racer for each of two setups. Those of one policy are named by a setting that differs."""
    first, second = setups
    names = [first.name, second.name]
    if first.name == second.name:
        one, other = (setup.settings() for setup in setups)
        if key := next((key for key in one if one[key] != other.get(key)), None):
            word = key.rpartition(".")[2]
            names = [f"{first.name} {word}={each.get(key)}" for each in (one, other)]
        else:
            names[1] += " (2)"
    return [
        Racer(name, setup, RunPlayback(setup.scenario.graph, setup.run, on_rest, turn=turn))
        for name, setup in zip(names, setups, strict=True)
    ]
