"""The code that exists only in the user's script or notebook, and that a scenario names.

A worker process does not run the script. So it is sent the environments that the script has
registered with Gymnasium, and the classes that are named as `__main__:Name`.
"""

import importlib
import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from ..runs.fingerprint import Fingerprint

_IN_SCRIPT = "__main__:"


class ScriptCode(NamedTuple):
    """Gymnasium's entries by id, and the script's objects by name."""

    specs: dict[str, Any]
    objects: dict[str, Any]

    @classmethod
    def named_in(cls, texts: Iterable[str]) -> "ScriptCode":
        """All that `texts` name, and all that this names in turn."""
        found, waiting, seen = cls({}, {}), set(texts), set()
        script, registry = vars(sys.modules["__main__"]), _registry()
        while waiting:
            seen.add(text := min(waiting))
            named = {key: spec for key, spec in registry.items() if _is_named(key, text)}
            found.specs.update(named)
            if text.startswith(_IN_SCRIPT) and (name := text.removeprefix(_IN_SCRIPT)) in script:
                named[name] = found.objects[name] = script[name]
            waiting = (waiting | (Fingerprint(named).texts if named else set())) - seen
        return found

    def install(self, sender: int) -> None:
        """Make it known in this process, unless this is the process `sender` that it came from."""
        if os.getpid() != sender:
            vars(sys.modules["__main__"]).update(self.objects)
            for spec in self.specs.values():
                # A package that registers its own ids would warn if it found them there already.
                if isinstance(spec.entry_point, str):
                    with suppress(ImportError):
                        importlib.import_module(spec.entry_point.partition(":")[0])
            if self.specs:  # loading them has imported Gymnasium
                _registry().update(self.specs)


def _registry() -> dict[str, Any]:
    """Gymnasium's registry. Nothing can be in it if it was never imported."""
    return sys.modules["gymnasium"].registry if "gymnasium" in sys.modules else {}


def _is_named(key: str, text: str) -> bool:
    """Whether `text` is that id: perhaps without its version, or with a {feature} in it."""
    text = text.rpartition(":")[2]
    if "{" not in text or len(text) > 200:
        return text in (key, key.rpartition("-v")[0] or key)
    fixed = re.split(r"\{.*?\}", text)
    return any(fixed) and bool(re.fullmatch(".*".join(map(re.escape, fixed)) + r"(-v\d+)?", key))
