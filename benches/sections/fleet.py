"""Benchmarks of the fleet model. Each yields the header of a table, then its rows."""

from pathlib import Path
from tempfile import TemporaryDirectory

from processes import BenchmarkError, Run, Skyrelay, run_peer, scenario
from tables import Table

REPEATS = 3
TOLERANCE = 1e-6

# The known optimum, to the digits known, by scenario and changes.
OPTIMA = {
    ("line", ""): "0.27185906",
    ("star", ""): "0.36726155",
    ("line", "fleet.uavs=3 limits.customers=4"): "0.33629675",
    ("ring", ""): "0.28860645",
    ("ring", "limits.customers=3"): "0.3275",
    ("ring", "fleet.uavs=3"): "0.3469",
}


def events(skyrelay: Skyrelay) -> Table:
    """Events a CPU second under greedy, against SimPy (best of 3)"""
    yield "Scenario", "skyrelay", "SimPy", "Ratio"
    options = "--policy greedy --threads 1 --replications 4 --horizon 5000000"
    for name in ("line", "star", "ring"):
        ours = theirs = 0.0
        for _ in range(REPEATS):
            ours = max(ours, _event_rate(skyrelay.run("simulate", name, options)))
            peer = run_peer("simpy_fleet", scenario(name), "500000")
            theirs = max(theirs, peer["events"] / peer["cpu_seconds"])
        yield name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}"


def scale(skyrelay: Skyrelay) -> Table:
    """The cost of an event under greedy as the fleet and the network grow"""
    yield "Scenario", "Events", "CPU ns an event", "Peak MB"
    with TemporaryDirectory() as folder:
        for name in ("ring", "campus", "town", skyrelay.large_town(folder)):
            options = "--policy greedy --threads 1"
            runs = (skyrelay.run("simulate", name, options) for _ in range(REPEATS))
            run = max(runs, key=_event_rate) if "." not in name else next(runs)
            yield (
                Path(name).stem,
                f"{_events(run):,}",
                f"{1e9 / _event_rate(run):,.0f}",
                f"{run.peak_bytes / 1e6:,.0f}",
            )


def storm(skyrelay: Skyrelay) -> Table:
    """CPU seconds to solve to 1e-6: skyrelay's whole process, Storm's solve alone"""
    yield "Scenario", "skyrelay states", "Storm states", "skyrelay", "Storm", "Ratio"
    for name in ("line", "star"):
        ours = skyrelay.run("solve", name, f"--tolerance {TOLERANCE} --threads 1")
        theirs = run_peer("storm_fleet", scenario(name))
        gain, error = theirs["gain"], theirs["gain"] * TOLERANCE
        _check_bounds("skyrelay", ours.output["gain"], name)
        _check_bounds("Storm", {"low": gain - error, "high": gain + error}, name)
        yield (
            name,
            f"{ours.output['states']:,}",
            f"{theirs['states']:,}",
            f"{ours.cpu_seconds:.3f}",
            f"{theirs['cpu_seconds']:.2f}",
            f"{theirs['cpu_seconds'] / ours.cpu_seconds:.1f}",
        )


def optima(skyrelay: Skyrelay) -> Table:
    """Large exact solutions, on all cores"""
    yield "Scenario", "States", "Wall seconds", "Bytes a state", "Bounds", "Known"
    for name, changes in (
        ("line", "fleet.uavs=3 limits.customers=4"),
        ("ring", ""),
        ("ring", "limits.customers=3"),
        ("ring", "fleet.uavs=3"),
    ):
        options = " ".join(f"--set {change}" for change in changes.split())
        run = skyrelay.run("solve", name, options)
        states, gain = run.output["states"], run.output["gain"]
        _check_bounds("skyrelay", gain, name, changes)
        yield (
            f"{name} {changes}".strip(),
            f"{states:,}",
            f"{run.wall_seconds:.1f}",
            f"{run.peak_bytes / states:.2f}",
            f"{gain['low']:.6f} to {gain['high']:.6f}",
            OPTIMA[name, changes],
        )


def planner(skyrelay: Skyrelay) -> Table:
    """Events a CPU second under rolling-horizon"""
    yield "Scenario", "Events", "CPU seconds", "Events a second"
    options = "--policy rolling-horizon --threads 1 --replications 2 --warmup 0"
    for name, horizon in (("campus", 15_000), ("town", 150)):
        run = skyrelay.run("simulate", name, f"{options} --horizon {horizon}")
        yield (
            name,
            f"{_events(run):,}",
            f"{run.cpu_seconds:.1f}",
            f"{_event_rate(run):,.0f}",
        )


def threads(skyrelay: Skyrelay) -> Table:
    """Wall seconds on the ring, with one thread and with two (best of 3)"""
    yield "Command", "One thread", "Two threads", "Ratio"
    for command, options in (
        ("solve", ""),
        ("simulate", "--policy greedy --replications 32 --horizon 1000000"),
    ):
        one, two = (
            min(
                skyrelay.run(command, "ring", f"{options} --threads {n}").wall_seconds
                for _ in range(REPEATS)
            )
            for n in (1, 2)
        )
        yield command, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}"


def _events(run: Run) -> int:
    return int(run.output["policies"][0]["events"])


def _event_rate(run: Run) -> float:
    return _events(run) / run.cpu_seconds


def _check_bounds(
    solver: str, gain: dict[str, float], name: str, changes: str = ""
) -> None:
    """Fail unless the bounds hold some number that rounds to the known optimum."""
    known = OPTIMA[name, changes]
    rounding = 0.5 * 10.0 ** -len(known.partition(".")[2])
    if not gain["low"] - rounding <= float(known) <= gain["high"] + rounding:
        case = f"{name} {changes}".strip()
        raise BenchmarkError(f"{case}: {solver}'s bounds {gain} miss {known}")
