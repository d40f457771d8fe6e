"""Numbers and descriptors as short text."""

from ...tasks.task import Descriptor

GAP = " · "


def short(number: float) -> str:
    """About three figures: 0.25, 161, 12.3k, 4M."""
    size = abs(number)
    for unit, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 0.9995 * unit <= size < 999.5 * unit:
            return f"{number / unit:.3g}{suffix}"
    return f"{number + 0.0:.{3 if size >= 1 else 2}g}"


def counted(count: int, noun: str) -> str:
    """A count with its noun: 1 step, 1,200 steps."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def features(descriptor: Descriptor) -> list[str]:
    """Each feature with its value."""
    return [f"{name} {value}" for name, value in descriptor.items()]
