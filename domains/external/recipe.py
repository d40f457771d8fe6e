"""The `[game]` table: how a task's features become an environment's id and keywords."""

import copy
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from agenda_sim.errors import AgendaSimError, match_name, under
from agenda_sim.settings import Settings
from agenda_sim.tasks.domain import Features
from agenda_sim.tasks.task import FRESH, Descriptor

_SLOT = re.compile(r"\{(\w+)\}")
TASK_KEYS = {"name", "map", "map_file", "states", *Features.model_fields}
"""The keys of a task's table that are not features."""
_RESERVED = {*TASK_KEYS, *dir(Features)}


class Recipe(Settings):
    """The `[game]` table of the domain `gymnasium`."""

    env: str = ""
    """An id, `module:id`, `module:Class` or `file.py:Class`. A case may give it instead."""
    features: dict[str, Any] = {}
    """Each feature with its default, which gives its type. Left out, they are the target's."""
    keywords: dict[str, Any] = {}
    """In these, in `env` and in wrappers, "{size}" stands for the feature `size`."""
    cases: dict[str, dict[str, dict[str, Any]]] = {}
    """For a feature and each of its values: more keywords, or an `env`."""
    wrappers: list[Any] = []
    """Innermost first: a name, or a table of `wrapper` (the name) and its keywords."""
    success: Literal["auto", "rewarded", "terminated", "survived"] = "auto"
    """Which episodes are won, where `info` has no `is_success`."""
    cap_steps: int | None = Field(default=None, ge=1, le=10**9)
    """The length at which episodes are cut."""
    max_return: float | None = None
    """For the `share` stop rule."""
    mixed_observations: bool = False
    """Let observation spaces differ: equal observations mean the same in every task."""

    @cached_property
    def mentioned(self) -> set[str]:
        """The features that the table passes on by itself."""
        written = repr((self.env, self.keywords, self.cases, self.wrappers))
        return {*_SLOT.findall(written), *self.cases}

    @cached_property
    def takes_layout_seed(self) -> bool:
        """Whether the level is chosen in making the environment, and not by seeding its reset."""
        return any(name.casefold() == "layout_seed" for name in self.mentioned)

    def feature_model(self) -> type[Features]:
        """The class that checks a task's features. With no `layout_seed`, resets are left free."""
        fields: dict[str, Any] = {}
        if not self.takes_layout_seed:
            seed = copy.copy(Features.model_fields["layout_seed"])
            fields["layout_seed"] = Annotated[seed.annotation, seed], FRESH
        for name, default in self.features.items():
            if not name.isidentifier() or name.startswith("_") or name in _RESERVED:
                raise AgendaSimError(
                    f"{name!r} cannot be a feature's name; choose another, and map it in `keywords`"
                )
            if not isinstance(default, int | float | str):
                raise AgendaSimError(
                    f"the target's {name!r} should be one number or category, found "
                    f"{default!r:.80}; other values belong in `keywords` or `cases`"
                )
            fields[name] = type(default), default
        for name in self.cases:
            if name not in self.features:
                raise AgendaSimError("is not a feature of the target", ("cases", name))
        return create_model("OwnFeatures", __base__=Features, **fields)

    def fill(self, features: Descriptor) -> tuple[str, dict[str, Any], list[Any]]:
        """The environment's name, its keywords and its wrappers, for these features."""
        keywords = {"env": self.env, **self.keywords}
        for feature, cases in self.cases.items():
            with under("cases", feature):
                keywords |= cases[match_name("case", str(features[feature]), cases)]
        keywords |= {name: features[name] for name in self.features if name not in self.mentioned}
        keywords, wrappers = _filled([keywords, self.wrappers], features)
        if not (name := keywords.pop("env")):
            raise AgendaSimError('is required: an id such as "FrozenLake-v1"', ("env",))
        return str(name), keywords, wrappers


def _filled(value: Any, features: Descriptor) -> Any:
    if isinstance(value, list):
        return [_filled(each, features) for each in value]
    if isinstance(value, Mapping):
        return {key: _filled(each, features) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    if whole := _SLOT.fullmatch(value):  # a number stays a number
        return features[match_name("feature", whole[1], features)]
    return _SLOT.sub(lambda slot: str(features[match_name("feature", slot[1], features)]), value)
