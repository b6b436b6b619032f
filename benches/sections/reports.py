"""Benchmarks of reports and sweeps. Each yields the header of a table, then its rows."""

from pathlib import Path
from tempfile import TemporaryDirectory

from processes import Skyrelay
from tables import Table

REPEATS = 5


def page(skyrelay: Skyrelay) -> Table:
    """What --out adds to the town's quickest run, that of greedy (best of 5)"""
    yield "Seconds without", "Seconds with", "Added", "MB of report.html"
    with TemporaryDirectory() as folder:
        runs = [
            [
                skyrelay.run("simulate", "town", f"--policy greedy {out}").wall_seconds
                for out in ("", f"--out {folder}")
            ]
            for _ in range(REPEATS)
        ]
        size = (Path(folder) / "report.html").stat().st_size
    plain, written = map(min, zip(*runs, strict=True))
    added = f"{written / plain - 1:.1%}"
    yield f"{plain:.2f}", f"{written:.2f}", added, f"{size / 1e6:.2f}"


def sweep(skyrelay: Skyrelay) -> Table:
    """A sweep of 8 fleet sizes on the campus, against its cells run one by one"""
    yield "Seconds one by one", "Seconds as a sweep", "Cores kept busy"
    run = "--policy greedy --horizon 50000 --warmup 5000"
    cells = (f"{run} --set fleet.uavs={uavs}" for uavs in range(7, 15))
    apart = sum(skyrelay.run("simulate", "campus", cell).wall_seconds for cell in cells)
    whole = skyrelay.run("sweep", "campus", f"{run} --vary fleet.uavs=7..14")
    busy = whole.cpu_seconds / whole.wall_seconds
    yield f"{apart:.1f}", f"{whole.wall_seconds:.1f}", f"{busy:.2f}"
