import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = {
    "agenda_sim": "agenda_sim",
    "domains": "agenda_domains",
    "scenarios": "agenda_sim.scenarios",
}


def test_the_wheel_is_told_of_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join([name, *path.parent.relative_to(ROOT / folder).parts])
        for folder, name in FOLDERS.items()
        for path in (ROOT / folder).rglob("__init__.py")
    }
    assert set(listed) == found
