"""Q-learning on a restarting grid in pymdptoolbox.

From `benches`: python -m peers.mdptoolbox_grid SCENARIO DISCOUNT STEPS
"""

import json
import sys
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from mdptoolbox.mdp import QLearning
from numpy.typing import NDArray

Array = NDArray[np.float64]
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def matrices(grid: dict[str, Any]) -> tuple[Array, Array]:
    """Chances by action, state and next state, and rewards by state and action."""
    signs = {
        (row, column): sign
        for row, line in enumerate(grid["rows"])
        for column, sign in enumerate(line)
        if sign != "#"
    }
    number = {cell: index for index, cell in enumerate(signs)}
    start = list(signs.values()).index("S")
    chances = np.zeros((len(MOVES), len(signs), len(signs)))
    rewards = np.full((len(signs), len(MOVES)), float(grid["step_reward"]))
    slip = grid["slip"]
    for state, ((row, column), sign) in enumerate(signs.items()):
        if sign in grid["exits"]:
            chances[:, state, start] = 1
            rewards[state] = grid["exits"][sign]
            continue
        for action in range(len(MOVES)):
            for turn, chance in ((0, 1 - slip), (1, slip / 2), (-1, slip / 2)):
                down, right = MOVES[(action + turn) % len(MOVES)]
                end = number.get((row + down, column + right), state)
                chances[action, state, end] += chance
    return chances, rewards


def main() -> None:
    grid = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    steps = int(sys.argv[3])
    learner = QLearning(*matrices(grid), float(sys.argv[2]), n_iter=steps)
    start = process_time()
    learner.run()
    print(json.dumps({"cpu_seconds": process_time() - start, "steps": steps}))


if __name__ == "__main__":
    main()
