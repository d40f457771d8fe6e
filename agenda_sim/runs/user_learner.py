"""The learner of a run, which may be a user's own."""

import inspect
from typing import Any

from ..errors import AgendaSimError, under
from ..learning.catalog import make_learner
from ..learning.learner import Learner, LearnerFactory
from ..learning.settings import LearnerSettings
from ..tasks.domain import Domain
from ..tasks.user_code import load_named, own_lines

LearnerLike = Learner | LearnerFactory

_NEEDED = "enter", "train", "evaluate"


def is_factory(given: object) -> bool:
    """Whether it makes learners, and is not one itself."""
    return isinstance(given, type) or (callable(given) and not isinstance(given, Learner))


def learner_from(
    given: LearnerLike | None, domain: Domain, settings: LearnerSettings, seed: int
) -> Learner:
    """`given` if it is a learner, or what it makes; without it, the one that `settings` names."""
    found: Any = given
    if found is None and ":" not in settings.algorithm:
        return make_learner(domain, settings, seed)
    if found is None:
        with under("learner", "algorithm"):
            found = load_named(settings.algorithm, domain.folder)
    if is_factory(found):
        try:
            inspect.signature(found).bind(domain, settings, seed)
        except TypeError as error:
            raise AgendaSimError(
                f"a learner is made by a call with (domain, settings, seed): {error}"
            ) from None
        with own_lines():
            found = found(domain, settings, seed)
    if not isinstance(found, Learner):
        missing = [name for name in _NEEDED if name not in dir(found)]
        raise AgendaSimError(
            f"a learner needs the methods {', '.join(_NEEDED)}; "
            f"{type(found).__name__} lacks {', '.join(missing)}"
        )
    return found
