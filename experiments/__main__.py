"""Rerun the experiments of docs/results.md: all of them, or those named."""

import argparse
import importlib
import pkgutil
import time
from pathlib import Path


def main() -> None:
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    known = [module.name for module in modules if not module.name.startswith("_")]
    parser = argparse.ArgumentParser("python -m experiments", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"unknown experiment {unknown[0]!r}; the choices are {', '.join(known)}")
    for name in names or known:
        experiment = importlib.import_module(f"{__package__}.{name}")
        print(f"\n# {name}: {(experiment.__doc__ or '').splitlines()[0]}\n", flush=True)
        started = time.monotonic()
        experiment.main()
        print(f"\n{name} took {time.monotonic() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
