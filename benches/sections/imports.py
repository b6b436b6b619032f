"""The benchmarks of `import`, on a street map and a log that the user supplies."""

import math
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import REPOSITORY, BenchmarkError, Skyrelay, measure, run_peer
from tables import Table

REPEATS = 3


def city(skyrelay: Skyrelay) -> Table:
    """Importing CITY_MAP and CITY_TRIPS, and a day of them under greedy with 500 UAVs"""
    yield "Step", "Seconds", "Peak MB"
    streets = _supplied("CITY_MAP", "paths.geojson")
    trips = _supplied("CITY_TRIPS", "requests.csv")
    with TemporaryDirectory() as folder:
        file = str(Path(folder) / "city.json")
        words = ["import", streets, "--trips", trips, "--uavs", "500", "-o", file]
        runs = {"import": measure([str(skyrelay.binary), *words, "--json"], REPOSITORY)}
        for scale, policy in ((1, "greedy"), (0.2, "greedy"), (0.2, "rolling-horizon")):
            day = f"--horizon 1440 --replications 1 --set demand_scale={scale}"
            run = skyrelay.run("simulate", file, f"--policy {policy} {day}")
            under = "" if policy == "greedy" else f" under {policy}"
            runs[f"A day at demand_scale={scale}{under}"] = run
    for step, run in runs.items():
        yield step, f"{run.wall_seconds:.1f}", f"{run.peak_bytes / 1e6:.0f}"


def waits(skyrelay: Skyrelay) -> Table:
    """Mean waits in minutes on CAMPUS_MAP, with made-up demand"""
    yield "Trips a day", "greedy", "rolling-horizon", "Paired difference"
    with TemporaryDirectory() as folder:
        file = str(Path(folder) / "campus.json")
        for trips in ("100", "600"):
            words = ["import", _supplied("CAMPUS_MAP", "paths.geojson"), "-o", file]
            words += ["--trips-per-day", trips, "--json"]
            measure([str(skyrelay.binary), *words], REPOSITORY)
            both = "--policy greedy --policy rolling-horizon"
            found = skyrelay.run("compare", file, both).output
            means = (policy["wait"]["mean"]["mean"] for policy in found["policies"])
            lead = found["differences"][0]["wait"]
            paired = f"{lead['mean']:.3f} ± {lead['high'] - lead['mean']:.3f}"
            yield trips, *(f"{mean:.3f}" for mean in means), paired


def ridepy(skyrelay: Skyrelay) -> Table:
    """Customers a CPU second under greedy, loading left out, against RidePy (best of 3)"""
    python = _ridepy_python()
    yield "Map", "skyrelay", "RidePy", "Ratio", "Time moving", "RidePy's", "It rejects"
    campus = [_supplied("CAMPUS_MAP", "paths.geojson"), "--trips-per-day", "300"]
    campus += ["--uavs", "12"]
    town = [_supplied("CITY_MAP", "paths.geojson"), "--uavs", "200"]
    town += ["--trips", _supplied("CITY_TRIPS", "requests.csv")]
    cases = ("campus", campus, 1, 120_000), ("city", town, 0.05, 27_000)
    with TemporaryDirectory() as folder:
        for name, words, scale, customers in cases:
            file = str(Path(folder) / f"{name}.json")
            words += ["--set", f"demand_scale={scale}", "-o", file, "--json"]
            summary = measure([str(skyrelay.binary), "import", *words], REPOSITORY)
            days = math.ceil(customers / (scale * summary.output["trips_per_day"]))
            yield name, *_beside_ridepy(skyrelay, python, file, days)


def _beside_ridepy(
    skyrelay: Skyrelay, python: str, file: str, days: int
) -> tuple[str, ...]:
    """The figures of one row. A run of next to no time gives the cost of loading."""
    options = "--policy greedy --threads 1 --replications 1 --warmup 0 --horizon"
    loading = whole = math.inf
    theirs = 0.0
    for _ in range(REPEATS):
        empty = skyrelay.run("simulate", file, f"{options} 0.001")
        run = skyrelay.run("simulate", file, f"{options} {days * 1440}")
        loading, whole = min(loading, empty.cpu_seconds), min(whole, run.cpu_seconds)
        peer = run_peer("ridepy_fleet", file, str(days), python=python)
        theirs = max(theirs, peer["customers"] / peer["cpu_seconds"])
    found = run.output["policies"][0]
    ours = found["customers"]["arrived"] / (whole - loading)
    moving = sum(found["uav_time"][state]["mean"] for state in ("escorting", "flying"))
    return (
        f"{ours:,.0f}",
        f"{theirs:,.0f}",
        f"{ours / theirs:.2f}",
        f"{moving:.1%}",
        f"{peer['moving_share']:.1%}",
        f"{peer['rejected'] / peer['customers']:.2%}",
    )


def _ridepy_python() -> str:
    """The interpreter that has RidePy."""
    python = shutil.which(os.environ.get("RIDEPY_PYTHON", ""))
    if python is None:
        raise BenchmarkError(
            "set RIDEPY_PYTHON to a Python that has RidePy; "
            "benches/peers/ridepy_fleet.py says how to install one"
        )
    return os.path.abspath(python)


def _supplied(variable: str, example: str) -> str:
    """The file that an environment variable names, or else the guide's."""
    default = REPOSITORY / "examples/campus" / example
    return os.path.abspath(os.environ.get(variable, default))
