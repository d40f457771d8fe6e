"""When a curve gets a point, and what the training curve's point holds."""

from dataclasses import dataclass

from ..learning.tally import Tally

POINTS_PER_DOUBLING = 32
FIRST_GAP_STEPS = 100


def next_point(
    steps: int, gap: int = FIRST_GAP_STEPS, per_doubling: int = POINTS_PER_DOUBLING
) -> int:
    """The first point after `steps`. Gaps double as a run grows, whatever its budget."""
    gap <<= (steps // (gap * 2 * per_doubling)).bit_length()
    return (steps // gap + 1) * gap


@dataclass
class RecentEpisodes:
    """The episodes since the last point, which may span several bouts."""

    episodes: int = 0
    earned: float = 0.0

    def add(self, tally: Tally, sign: int = 1) -> None:
        """Count all that `tally` holds; with `sign` −1, discount it, as it has been shown."""
        episodes, earned = tally.earnings
        self.episodes += sign * episodes
        self.earned += sign * earned

    def close(self, tally: Tally) -> float | None:
        """The mean return, with the running bout counted, and start anew."""
        self.add(tally)
        mean = self.earned / self.episodes if self.episodes else None
        self.episodes, self.earned = 0, 0.0
        self.add(tally, -1)
        return mean
