"""The lines above a race: who is ahead and why, the verdict, and what more seeds say."""

from collections.abc import Sequence

from ..playing.many_seeds import ManySeeds
from ..playing.measure import Measure
from ..playing.racer import Racer
from ..widgets.canvas import Span
from .headline import COMPILING
from .palette import Palette
from .verdict import judge, over_seeds
from .wording import counted


def commentary(racers: Sequence[Racer], measure: Measure, palette: Palette) -> list[Span]:
    """One sentence on how a race stands."""

    def named(side: int, words: str) -> list[Span]:
        return [(racers[side].name, f"bold {palette.racers[side]}"), (words, palette.text)]

    views = [racer.playback.run_view for racer in racers]
    for side, racer in enumerate(racers):
        if racer.playback.error:
            return named(side, f" stopped: {racer.playback.error}")
    if not all(racer.playback.started for racer in racers):
        return [(COMPILING, palette.muted)]
    if all(view.ended for view in views):
        return _result(racers, measure, palette)
    for side, view in enumerate(views):
        if view.ended and view.ended.reached:
            words = f" reached the threshold in {counted(view.ended.step, 'step')}. "
            return named(side, words) + named(1 - side, " is still training.")
    leader = _leader(racers, measure)
    if leader is None:
        return named(0, " and ") + named(1, " are equal so far.")
    ahead, behind = views[leader], views[1 - leader]
    learned = [len(view.learned - {t.name for t in view.graph.targets}) for view in views]
    if learned[leader] > learned[1 - leader]:
        words = f" is ahead: it has learned {counted(learned[leader], 'easier task')}"
        if not racers[1 - leader].playback.wins:
            return named(leader, f"{words}. ") + named(1 - leader, " has not won once.")
        if set(behind.trail) <= {target.name for target in behind.graph.targets}:
            return named(leader, f"{words}. ") + named(1 - leader, " trains on the target.")
        return named(leader, f"{words}, and ") + named(1 - leader, f" {learned[1 - leader]}.")
    ours, theirs = measure.latest(ahead), measure.latest(behind)
    if ours is not None and theirs is not None and ours > theirs:
        figures = f"{measure.shown(ours)} against {measure.shown(theirs)}"
        return named(leader, f" is ahead in {measure.title}: {figures}.")
    wins = [racer.playback.wins for racer in racers]
    if wins[leader] > wins[1 - leader]:
        words = f" is ahead: it has won {counted(wins[leader], 'episode')}, and "
        return named(leader, words) + named(1 - leader, f" {wins[1 - leader]:,}.")
    return named(leader, " is ahead: it is nearer to the end of its run.")


def footnote(
    racers: Sequence[Racer], seeds: ManySeeds | None, measure: Measure, palette: Palette
) -> list[Span]:
    """The rule of the race; then that one seed proves little, and what more seeds say."""
    if seeds and seeds.error:
        return [(f"The other seeds stopped: {seeds.error}", palette.bad)]
    if seeds and (summary := seeds.summary):
        count = f"{summary.seeds} of " * (summary.seeds < seeds.total) + f"{seeds.total} seeds: "
        words = over_seeds(summary, [racer.name for racer in racers], measure)
        return [(count, f"bold {palette.target}"), (words, palette.text)]
    if seeds:
        return [(f"Running {seeds.total} more seeds…", palette.muted)]
    if all(racer.playback.over for racer in racers):
        return [
            ("This is one seed, and luck matters. Press ", palette.muted),
            ("n", f"bold {palette.agent}"),
            (f" to run {ManySeeds.total} more.", palette.muted),
        ]
    if measure.kind != "target":
        return [(f"The higher {measure.title} wins, once the budget is spent.", palette.muted)]
    goal = f"the target{'s' * (len(measure.names) > 1)}"
    return [(f"The first to master {goal} ★ wins. Steps on every task count.", palette.muted)]


def _leader(racers: Sequence[Racer], measure: Measure) -> int | None:
    """The racer that is known to finish first, or else the one with the higher measure."""
    if not all(racer.playback.steps for racer in racers):
        return None
    for side, racer in enumerate(racers):
        if racer.finish is not None and racers[1 - side].lasts_beyond(racer.finish):
            return side
    x, y = (measure.latest(racer.playback.run_view) for racer in racers)
    return None if x is None or y is None or measure.shown(x) == measure.shown(y) else int(y > x)


def _result(racers: Sequence[Racer], measure: Measure, palette: Palette) -> list[Span]:
    views = [racer.playback.run_view for racer in racers]
    winner, margin, figures = judge(views, measure)
    scores = " against ".join(figures[::-1] if winner else figures)
    reached = [view.ended and view.ended.reached for view in views]
    if margin:
        words = [(f" with {margin} steps", f"bold {palette.text}"), (f": {scores}.", palette.text)]
    elif any(reached):
        words = [(f" Steps to the threshold: {scores}.", palette.text)]
    else:
        missed = " Both missed the threshold." * (False in reached)
        words = [(f"{missed} {measure.heading}: {scores}.", palette.text)]
    if winner is None:
        return [(" A draw ", f"bold {palette.paper} on {palette.muted}"), *words]
    badge = f" {racers[winner].name} wins ", f"bold {palette.paper} on {palette.racers[winner]}"
    return [badge, *words]
