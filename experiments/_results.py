"""What every experiment shares: a place for its runs, and tables in Markdown."""

import functools
import hashlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

import agenda_sim as sim
from agenda_sim.analysis.compare.statistics import mean
from agenda_sim.analysis.compare.tables import speedup_text

ROOT = Path(__file__).parents[1]

_CODE = "agenda_sim", "domains", "scenarios"


def folder(name: str) -> Path:
    """A place that lasts until the code changes, so that an interrupted experiment can go on."""
    return ROOT / "runs" / "reproduce" / _code_digest() / re.sub(r"[^\w.=-]+", "-", name)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def arms_table(comparison: sim.Comparison) -> str:
    """A row for each arm: its steps, speed-up and misses, and any settings that tuning chose."""
    header = ["Arm", "Steps", "On sources", "Speed-up", "Missed"]
    rows = [
        [
            name,
            f"{arm.mean_steps:,.0f}",
            f"{arm.source_steps:,.0f}",
            "" if arm.baseline == name else speedup_text(arm),
            f"{arm.runs - (arm.reached or 0)} of {arm.runs}",
            *([chosen(comparison, name)] if comparison.tuned else []),
        ]
        for name, arm in comparison.arms.items()
    ]
    return table([*header, "Tuned to"] if comparison.tuned else header, rows)


def mean_text(samples: NDArray[Any], style: str) -> str:
    """The mean of `samples` and its 95% interval, each in the format `style`."""
    value, interval = mean(samples[None])
    low, high = interval or (value, value)
    return f"{value:{style}} [{low:{style}}, {high:{style}}]"


def chosen(comparison: sim.Comparison, arm: str) -> str:
    """The settings that tuning chose for `arm`. A dagger marks one at the edge of its grid."""
    tuned = comparison.tuned[arm]
    return ", ".join(
        f"{key.rpartition('.')[2]} {value}" + "†" * (key in tuned.at_edge)
        for key, value in tuned.settings.items()
    )


@functools.cache
def _code_digest() -> str:
    files = sorted(path for name in _CODE for path in (ROOT / name).rglob("*"))
    code = [path.read_bytes() for path in files if path.suffix in (".py", ".toml", ".lay")]
    return hashlib.sha256(b"\0".join(code)).hexdigest()[:12]
