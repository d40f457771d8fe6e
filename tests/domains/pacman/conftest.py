import pytest

from agenda_domains.environments import make_env


@pytest.fixture
def maze():
    """An environment, already reset, on these rows between a top and a bottom wall."""

    def start(*rows, seed=0, **options):
        wall = "%" * len(rows[0])
        env = make_env("pacman", map="\n".join([wall, *rows, wall]), **options)
        env.reset(seed=seed)
        return env

    return start
