"""What a search by simulation finds in the paper's pools, and how well Eq. 6 predicts transfer."""

import subprocess
import sys
import tempfile


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in ("gridworld-paper", "blockdude-paper"):
            command = "-m", "agenda_sim", "optimize", name, "--out", f"{folder}/{name}.toml"
            subprocess.run([sys.executable, *command], check=True)
