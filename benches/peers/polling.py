"""A polling model in QuantEcon, which is also written out as a skyrelay scenario.

One server attends four queues, and serves the one where it is or moves to one of them.
In a step each queue may get a customer, and the one that is served may lose one.

From `benches`: python -m peers.polling SCENARIO_TO_WRITE DISCOUNT...
"""

import json
import os
import sys
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from numpy.typing import NDArray
from quantecon.markov import DiscreteDP
from scipy import sparse

ARRIVALS = (0.06, 0.09, 0.12, 0.15)
HOLDING_COSTS = (4.0, 3.0, 2.0, 1.0)
SERVICE, SWITCH = 0.35, 0.25
LENGTHS = 15
SHAPE = (len(ARRIVALS), *[LENGTHS] * len(ARRIVALS))
ACTIONS = len(ARRIVALS) + 1
TOLERANCE = 1e-6


def model() -> tuple[NDArray[np.float64], Any]:
    """Rewards and sparse chances, with a row for each state and action."""
    states = np.indices(SHAPE).reshape(len(SHAPE), -1)
    count, queues = states.shape[1], range(len(ARRIVALS))
    every = np.arange(count)
    rows, columns, chances = [], [], []
    for action, arrival, succeeds in product(
        range(ACTIONS), [*queues, None], (True, False)
    ):
        after = states.copy()
        serves = action == len(ARRIVALS)
        if succeeds and serves:
            after[1 + states[0], every] -= 1
        elif succeeds:
            after[0] = action
        after = np.maximum(after, 0)
        if arrival is not None:
            after[1 + arrival] = np.minimum(after[1 + arrival] + 1, LENGTHS - 1)
        success = 2 * SERVICE if serves else 2 * SWITCH
        chance = 1 - sum(ARRIVALS) if arrival is None else ARRIVALS[arrival]
        rows.append(every * ACTIONS + action)
        columns.append(np.ravel_multi_index(tuple(after), SHAPE))
        chances.append(np.full(count, chance * (success if succeeds else 1 - success)))
    entries = np.concatenate(chances), (np.concatenate(rows), np.concatenate(columns))
    rewards = np.repeat(-np.array(HOLDING_COSTS) @ states[1:] / 100, ACTIONS)
    return rewards, sparse.csr_matrix(entries, shape=(count * ACTIONS, count))


def write(path: Path, rewards: NDArray[np.float64], chances: Any) -> None:
    starts, targets = chances.indptr.tolist(), chances.indices.tolist()
    shares = chances.data.round(12).tolist()

    def action(row: int) -> dict[str, Any]:
        span = slice(starts[row], starts[row + 1])
        outcomes = dict(zip(targets[span], shares[span], strict=True))
        return {"reward": rewards[row], "next": outcomes}

    with path.open("w", encoding="utf-8") as file:
        file.write('{"version": 1, "kind": "mdp", "discount": 0.99, "states": {')
        for state in range(chances.shape[1]):
            actions = {n: action(state * ACTIONS + n) for n in range(ACTIONS)}
            file.write(f'{"," if state else ""}\n"{state}": {json.dumps(actions)}')
        file.write("}}\n")


def main() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    rewards, chances = model()
    write(Path(sys.argv[1]), rewards, chances)
    states, actions = np.divmod(np.arange(len(rewards)), ACTIONS)
    results = {"states": chances.shape[1], "transitions": chances.nnz}
    for discount in sys.argv[2:]:
        problem = DiscreteDP(rewards, chances, float(discount), states, actions)
        problem.solve("modified_policy_iteration", max_iter=1)  # Compiles it.
        start = process_time()
        solved = problem.solve(
            "modified_policy_iteration", epsilon=TOLERANCE, max_iter=100_000
        )
        seconds = process_time() - start
        results[discount] = {"cpu_seconds": seconds, "first_value": solved.v[0]}
    print(json.dumps(results))


if __name__ == "__main__":
    main()
