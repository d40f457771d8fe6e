"""A bout of training while it goes on, and the events that begin and end it."""

from collections.abc import Mapping, Sequence

from ..learning.tally import Stop, Tally, TaskFigures
from ..tasks.task import Task
from . import events
from .evaluator import finite
from .exploration import Explorer


class RunningBout:
    """A bout on `task`, or on a `mix` that holds it. An `explorer` plays in the learner's place."""

    def __init__(
        self,
        task: Task,
        stop: Stop,
        tally: Tally,
        mix: Mapping[Task, float] | None = None,
        all_targets: Sequence[Task] = (),
        explorer: Explorer | None = None,
    ) -> None:
        self.explorer = explorer
        self.task, self.stop, self.tally, self.mix = task, stop, tally, mix
        self.targets = [target for target in all_targets if target in (mix or (task,))]
        """The targets that it trains on."""
        self.figures: dict[str, TaskFigures] = {}

    @property
    def fired(self) -> str:
        """The name of the stop rule that has ended it, or an empty string."""
        stop, fired = self.stop, self.explorer.news if self.explorer else self.tally.fired
        if not fired and stop.steps and self.tally.steps >= stop.steps:
            return "cap" if stop.open_ended else "steps"
        return fired

    def count(self, figures: Mapping[Task, TaskFigures]) -> None:
        """Add what the learner reports for each task."""
        for task, more in figures.items():
            known = self.figures.get(task.name)
            self.figures[task.name] = more if known is None else known + more

    def began(self, step: int, sources: Sequence[Task] | None) -> events.Began:
        rules = {rule: n for rule, n in zip(self.stop._fields, self.stop, strict=True) if n}
        names = None if sources is None else [source.name for source in sources]
        mix = None if self.mix is None else {task.name: w for task, w in self.mix.items()}
        return events.Began(step, self.task.name, rules, names, mix, self.explorer is not None)

    def ended(self, step: int, why: str, by_user: bool) -> events.Bout:
        total = self.tally.figures
        finite(total.total_return, "return")
        finite(total.total_td_error, "TD error")
        several = self.mix is not None or self.figures.keys() - {self.task.name}
        return events.Bout(
            step=step,
            task=self.task.name,
            stop=why,
            steps=total.steps,
            episodes=total.episodes,
            successes=total.successes,
            mean_return=total.mean_return,
            td_error=total.td_error,
            returns=self.tally.returns,
            by_user=by_user,
            tasks=self.figures if several else {},
        )
