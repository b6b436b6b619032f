"""Benchmarks of the pipeline. Each yields the header of a table, then its rows."""

import json
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import Skyrelay, run_peer, scenario
from tables import Table

# An episode has at least this many decisions: a walk to the far end, and 15 repairs.
LEAST_DECISIONS = 34
LOOKAHEADS = (1, 2, 3, 4)
UNCUT = "not cut off"


def pomcp(skyrelay: Skyrelay) -> Table:
    """CPU milliseconds for a decision on 20 segments, against pomdp-py's POMCP"""
    yield "Policy", "Milliseconds", "Cost"
    episodes = 1600
    options = f"--policy rollout --threads 1 --replications {episodes}"
    run = skyrelay.run("simulate", "pipeline", options)
    ours = run.cpu_seconds / episodes / LEAST_DECISIONS
    yield "rollout", f"{1000 * ours:.3f}", _shown(run.output["policies"][0]["cost"])
    peer = run_peer("pomcp_pipeline", scenario("pipeline"), "6")
    theirs, margin = peer["seconds_a_decision"], 2 * peer["standard_error"]
    yield "POMCP", f"{1000 * theirs:.0f}", f"{peer['cost']:.0f} ± {margin:.0f}"
    yield "Ratio", f"{theirs / ours:.0f}", ""


def lookahead(skyrelay: Skyrelay) -> Table:
    """Cost above `index` of rollout cut off after 10 steps, with 4 trajectories"""
    yield "Base", "Terminal cost", *(f"Lookahead {steps}" for steps in LOOKAHEADS)
    with TemporaryDirectory() as folder:
        network, file = Path(folder) / "cost.safetensors", Path(folder) / "p.json"
        skyrelay.run("train", "pipeline", f"--method cost-network -o {network}")
        for base, terminal in product(
            ("greedy", "threshold", "idealized", "index"),
            ("none", "stage-cost", "idealized", network.name, UNCUT),
        ):
            cells = []
            for steps in LOOKAHEADS:
                settings = {"base": base, "terminal": terminal, "lookahead": steps}
                settings |= {"steps": 10, "trajectories": 4}
                if terminal == UNCUT:
                    settings |= {"terminal": "none", "steps": 100}
                policy = {"version": 1, "kind": "policy", "policy": "rollout"}
                file.write_text(json.dumps(policy | {"settings": settings}))
                options = f"--policy {file} --policy index --replications 64"
                run = skyrelay.run("compare", "pipeline", f"{options} --optimum never")
                cells.append(_shown(run.output["differences"][0]["cost"]))
            yield base, terminal.replace(network.name, "network"), *cells


def iterations(skyrelay: Skyrelay) -> Table:
    """Each network's saving on `greedy`, and in brackets its teacher's lead over it"""
    yield "First base", "Samples", "1", "2", "3", "4", "Wall seconds"
    for base, samples in (("index", 25_600), ("greedy", 25_600), ("greedy", 512_000)):
        options = f"--method network --steps {samples} --with teacher.base={base}"
        run = skyrelay.run("train", "pipeline", options)
        cells = (
            f"{_shown(each['saving'])} ({_shown(each['teachers_lead'])})"
            for each in run.output["iterations"]
        )
        yield base, f"{samples:,}", *cells, f"{run.wall_seconds:.0f}"


def _shown(estimate: dict[str, float]) -> str:
    return f"{estimate['mean']:.0f} ± {estimate['high'] - estimate['mean']:.0f}"
