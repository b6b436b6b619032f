"""Benchmarks of the learners. Each yields the header of a table, then its rows."""

from statistics import median

from processes import Skyrelay, run_peer, scenario
from tables import Table

RESTARTING = "--set discount=0.9 --set restart=true"
SEEDS = range(1, 6)

# Scenario, changes and the known optimum.
FLEETS = (
    ("line", "--set fleet.uavs=1 --set limits.customers=2", 0.15352643),
    ("star", "--set fleet.uavs=1", 0.17205277),
    ("ring", "--set fleet.uavs=1", 0.16921193),
    ("line", "", 0.27185906),
    ("star", "", 0.36726155),
    ("ring", "", 0.28860645),
)


def steps(skyrelay: Skyrelay) -> Table:
    """Q-learning steps a CPU second on the grid, against pymdptoolbox"""
    yield "skyrelay", "pymdptoolbox", "Ratio"
    options = f"{RESTARTING} --method q-learning --steps 3e7 --threads 1"
    run = skyrelay.run("train", "grid", options)
    ours = run.output["steps"] / run.cpu_seconds
    peer = run_peer("mdptoolbox_grid", scenario("grid"), "0.9", "200000")
    theirs = peer["steps"] / peer["cpu_seconds"]
    yield f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.0f}"


def omega(skyrelay: Skyrelay) -> Table:
    """Q-learning's largest error on the grid after 3 million steps (median of 5 seeds)"""
    yield "ω", "Discount 1", "Discount 0.9, restart"
    for name, value in (("5/9", 5 / 9), ("2/3", 2 / 3), ("1", 1.0)):
        cells = []
        for changes in ("", RESTARTING):
            options = f"{changes} --method q-learning --omega {value} --seed"
            runs = (skyrelay.run("train", "grid", f"{options} {s}") for s in SEEDS)
            cells.append(f"{median(run.output['largest_error'] for run in runs):.3f}")
        yield name, *cells


def tables(skyrelay: Skyrelay) -> Table:
    """Share of the optimum that a learned table earns (worst of 5 seeds)"""
    yield "Scenario", "q-learning", "sarsa", "Most CPU seconds"
    for name, changes, optimum in FLEETS:
        shares, seconds = [], 0.0
        for method in ("q-learning", "sarsa"):
            options = f"{changes} --method {method} --seed"
            runs = [skyrelay.run("train", name, f"{options} {s}") for s in SEEDS]
            rates = (run.output["check"]["reward_rate"]["mean"] for run in runs)
            shares.append(f"{min(rates) / optimum:.2%}")
            seconds = max(seconds, *(run.cpu_seconds for run in runs))
        yield f"{name} {changes}".strip(), *shares, f"{seconds:.0f}"
