"""The progress bar of one run."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..engine.session import Callback, Session


@contextmanager
def run_progress() -> Iterator[Callback]:
    """A bar of the budget spent, which the callback that it gives keeps up to date."""
    from ..progress import progress_bar  # a run in a script shows none, and need not import Rich

    with progress_bar("steps") as show:

        def update(session: Session) -> None:
            if session.position:
                show(session.steps, session.settings.budget_steps, session.position.name)

        yield update
