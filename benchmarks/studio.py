"""Times changes in a warm studio: the page's requests, from the first to the view's last mesh.

Usage: python benchmarks/studio.py. It needs the `test` extra, and leaves out the browser's drawing.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from types import SimpleNamespace

sys.path.append(str(Path(__file__).parents[1] / "tests" / "studio"))
from studio_client import Client

CHANGES = {  # none is in the cache
    "Plate infill": ("board.infill", [11, 12, 13, 14, 15]),
    "Built-in shape": ("player1.source", ["cube", "star", "barrel", "gem", "nut"]),
    "Clearance": ("thread.clearance", [0.41, 0.42, 0.43, 0.44, 0.45]),
    "Pole spacing": ("board.pole_spacing", [34, 35, 36, 37, 38]),
    "Pole pitch": ("thread.pitch", [8, 9, 11, 12, 13]),
}


def seconds(client: Client, changes: dict[str, str], loaded: set[str]) -> tuple[float, ...]:
    """Until the verdict and until the view; and what the estimate takes after them."""
    start = time.perf_counter()
    client.ask("read", changes)
    client.ask("verdict", changes)
    verdict = time.perf_counter() - start
    for group in client.ask("view", changes, view="Game")["groups"]:
        if group["mesh"] not in loaded:
            client.mesh(group["mesh"])
            loaded.add(group["mesh"])
    view = time.perf_counter() - start
    client.ask("estimate", changes)
    return verdict, view, time.perf_counter() - start - view


def main(folder: str) -> None:
    command = [sys.executable, "-m", "sogo_cad", "studio", "--no-browser", "--port", "0"]
    environment = os.environ | {"SOGO_CAD_CACHE": folder, "SOGO_CAD_DATA": folder}
    settings = {"cwd": folder, "env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **settings) as studio:
        try:
            line = next(line for line in studio.stdout if line.startswith("The studio is at"))
            client = Client(SimpleNamespace(url=line.split()[-1]))
            loaded: set[str] = set()
            seconds(client, {}, loaded)
            print("| Change | Verdict | View | Then the estimate |\n| --- | --- | --- | --- |")
            for label, (key, values) in CHANGES.items():
                times = [seconds(client, {key: str(value)}, loaded) for value in values]
                cells = (f"{median(column):.2f}" for column in zip(*times, strict=True))
                print(f"| {label} | {' | '.join(cells)} |")
        finally:
            studio.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(name)
