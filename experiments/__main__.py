"""Run the experiments, all of them or those named, and write their tables into the docs.

After an interruption, give the same command again. Finished runs are kept until the code changes.
"""

import argparse
import hashlib
import importlib
import json
import pkgutil
import re
import time
from pathlib import Path

from agenda_sim.files import replacing

from ._results import ROOT, folder

_PAGES = ROOT / "docs" / "results.md", ROOT / "README.md"
_HERE = Path(__file__).parent


def main() -> None:
    known = [each.name for each in pkgutil.iter_modules([str(_HERE)]) if each.name[0] != "_"]
    parser = argparse.ArgumentParser("python -m experiments", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"unknown experiment {unknown[0]!r}; the choices are {', '.join(known)}")
    for name in names or known:
        print(f"\n# {name}", flush=True)
        for block, text in _blocks(name).items():
            print(f"\n## {block}\n\n{text}", flush=True)
            _publish(f"{name}:{block}", text)


def _blocks(name: str) -> dict[str, str]:
    """The experiment's tables: those of an earlier run of the same code, or else new ones."""
    sources = [path.read_bytes() for path in (_HERE / f"{name}.py", *sorted(_HERE.glob("_*.py")))]
    kept = folder(f"{name}-{hashlib.sha256(b''.join(sources)).hexdigest()[:8]}.json")
    if not kept.exists():
        started = time.monotonic()
        blocks = importlib.import_module(f"{__package__}.{name}").main()
        seconds = time.monotonic() - started
        blocks["time"] = f"`python -m experiments {name}` takes about {_duration(seconds)}."
        kept.parent.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as file:
            file.write(json.dumps(blocks).encode())
    return json.loads(kept.read_bytes())


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} seconds" if seconds < 100 else f"{seconds / 60:.0f} minutes"


def _publish(marker: str, text: str) -> None:
    """Put `text` between `<!-- marker -->` and the next `<!-- end -->`, on each page."""
    block = re.compile(rf"(<!-- {re.escape(marker)} -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in _PAGES:
        old = page.read_text(encoding="utf-8")
        new = block.sub(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", old)
        if new != old:
            with replacing(page) as file:
                file.write(new.encode())


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        raise SystemExit("Stopped. Give the same command again to go on.") from None
