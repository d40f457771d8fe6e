"""The built-in games. Importing this registers each with Gymnasium."""

import gymnasium

for _name, _domain in {
    "Gridworld-v0": "gridworld",
    "BlockDude-v0": "blockdude",
    "MsPacMan-v0": "pacman",
    "Arena-v0": "arena",
}.items():
    gymnasium.register(_name, "agenda_domains.environments:make_env", kwargs={"domain": _domain})
