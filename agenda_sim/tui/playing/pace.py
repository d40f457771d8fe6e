"""How fast a watched run goes."""

import math

MINUTE = 60.0
SPEEDS = (*(digit * 10**power for power in range(8) for digit in (1, 3)), math.inf)
"""Steps a second."""

_OPENING_SPEED = 8


class Pace:
    """A speed. Left alone, it starts slowly enough to follow each move, and then grows."""

    def __init__(self, length: int, seconds: float = MINUTE) -> None:
        self.seconds = seconds
        """How long `length` steps should take."""
        self.length = length
        """The steps that the run is expected to take."""
        self.chosen: float | None = None
        """The speed that the user has set."""
        self.paused = False
        self.stride = 1
        """The steps for each move on screen. A network plays many episodes side by side."""
        self._owed = 0.0

    @property
    def flat_out(self) -> bool:
        return self.chosen == math.inf

    def speed(self, steps: int) -> float:
        """Steps a second, once `steps` are done. By default they grow as the cube of the time."""
        if self.chosen:
            return self.chosen
        return max(
            _OPENING_SPEED * self.stride,
            3 * max(self.length, steps) ** (1 / 3) * steps ** (2 / 3) / self.seconds,
        )

    def shift(self, steps: int, faster: bool) -> None:
        """Go to the next of `SPEEDS`, up or down."""
        now = self.speed(steps)
        if faster:
            self.chosen = next((speed for speed in SPEEDS if speed > now), SPEEDS[-1])
        else:
            self.chosen = next((speed for speed in SPEEDS[::-1] if speed < now), SPEEDS[0])

    def due(self, steps: int, seconds: float) -> int:
        """How many more steps to take, now that `seconds` have passed."""
        whole, self._owed = divmod(self._owed + self.speed(steps) * seconds, 1)
        return int(whole)
