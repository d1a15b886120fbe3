"""Times tokens from large models, for docs/evidence/performance.md: whole processes, no cache.

Usage: python benchmarks/remix.py [WORD], to run only the rows that contain WORD.
Needs Linux or macOS, and an otherwise idle machine.
"""

import multiprocessing
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from run import SOGO, timed

# A row's name, its file and its fit.
JOBS = [
    ("Bumpy scan, 1,310,720 triangles", "scan.stl", "relief"),
    ("Bumpy scan, 1,310,720 triangles", "scan.stl", "auto"),
    ("Bumpy scan, 1,310,720 triangles", "scan.stl", "solid"),
    ("Rough ball, 1,310,720 triangles", "rough.stl", "solid"),
    ("Knobbly ball, 81,920 triangles", "small.stl", "solid"),
    ("Knobbly ball, 1,310,720 triangles", "closed.stl", "solid"),
    ("The same, 2 % missing and 20 % reversed", "holes.stl", "solid"),
    ("The same, all apart, so remeshed", "apart.stl", "solid"),
]


def write_models(folder: Path) -> None:
    import numpy as np
    import trimesh

    def save(name, corners):
        trimesh.Trimesh(**trimesh.triangles.to_kwargs(corners), process=False).export(folder / name)

    def ripple(ball, waves):
        return np.sin(ball.vertices * waves).prod(axis=1, keepdims=True)

    def knobbly(ball):
        return (ball.vertices * (1 + 0.08 * ripple(ball, 15)) * (13, 13, 10))[ball.faces]

    ball, chance = trimesh.creation.icosphere(8), np.random.default_rng(0)
    bumps = 1 + 0.25 * ripple(ball, (7, 6, 9)) + 0.05 * ripple(ball, (60, 55, 70))
    # The scan is slim, so as a solid it lies within the mount. The rough ball's bumps all show.
    save("scan.stl", (ball.vertices * bumps * (10, 8, 30))[ball.faces])
    save("rough.stl", (ball.vertices * bumps * (13, 13, 10))[ball.faces])
    save("small.stl", knobbly(trimesh.creation.icosphere(6)))
    corners = knobbly(ball)
    save("closed.stl", corners)
    luck = chance.random(len(corners))
    save("holes.stl", np.where(luck[:, None, None] > 0.8, corners[:, ::-1], corners)[luck > 0.02])
    save("apart.stl", corners + chance.uniform(-0.03, 0.03, corners.shape))


def main(word: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In another process, or this one's size would count towards each build's peak memory.
        writer = multiprocessing.Process(target=write_models, args=(folder,))
        writer.start()
        writer.join()
        importing = [sys.executable, "-c", "import cadquery"]
        unit = median(timed(importing, folder, 0)[0] for _ in range(3))
        print("| Binary STL | `fit` | Seconds | Ratio to I | Peak MB |\n" + "| --- " * 5 + "|")
        for row, file, fit in JOBS:
            if word in f"{row} {fit}":
                for old in ("cache", "exports"):
                    shutil.rmtree(folder / old, ignore_errors=True)
                command = [*SOGO, "build", "--only", "tokens", "--token", f"{file},fit={fit}"]
                took, peak = timed(command, folder, 0)
                print(
                    f"| {row} | {fit} | {took:.1f} | {took / unit:.1f} | {peak:.0f} |", flush=True
                )
        print(f"\nI, the time of `import cadquery`, is {unit:.2f} s.")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "")
