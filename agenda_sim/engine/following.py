"""Following a policy from the start of a run to its end."""

import inspect
from collections.abc import Awaitable, Iterator
from contextlib import nullcontext, suppress

from ..errors import AgendaSimError
from ..learning.interrupts import Stopped, stopping_on
from ..tasks.task import Task
from ..tasks.user_code import own_lines
from . import events
from .agenda import Agenda, Policy
from .session import Session
from .thinking import ThinkingLimit


def follow(policy: Policy, session: Session) -> None:
    """Run `policy` until it returns, the run is over, or the run is told to stop."""
    with suppress(Stopped), stopping_on(session.stop_request):
        if session.settings.start is not None:
            session.move(session.graph.task(session.settings.start))
        with suppress(Stopped), own_lines(unless_through=inspect.getfile(Session)):
            _call(policy, session)
        session.count_late()
        session.evaluator.finish(session.steps)
        reached = session.reached if session.plan.thresholds else None
        session.emit(events.Ended(session.steps, session.ending or "policy", reached))


def _call(policy: Policy, session: Session) -> None:
    limit = ThinkingLimit(session.settings.think_seconds)
    ours = str(getattr(policy, "__module__", "")).startswith("agenda_sim.")
    if not ours:
        try:
            inspect.signature(policy).bind(None)
        except TypeError as error:
            raise AgendaSimError(f"a policy is a function of one agenda: {error}") from None
        _ = session.plan.graph.graph  # building a large one is not the policy's thinking
    with nullcontext() if ours else limit.watching():
        returned = policy(Agenda(session, limit))
    if not session.steps and isinstance(returned, Task | str | list | Iterator | Awaitable):
        raise AgendaSimError(
            f"the policy returned {returned!r:.80} without training; "
            "it should call agenda.move(task) and agenda.train() itself"
        )
