"""The fleet's greatest long-run reward rate, by Storm.

From `benches`: python -m peers.storm_fleet SCENARIO
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

import stormpy

from peers import fleet_mdp
from peers.fleet import Fleet, load


class Explored(NamedTuple):
    """What can follow one state, with states given by their numbers."""

    starts: list[int]
    rates: dict[int, float]
    reward_rate: float


def explore(fleet: Fleet) -> list[Explored]:
    """Every reachable state, beginning with the initial one."""
    states = [fleet_mdp.initial(fleet)]
    numbers = {states[0]: 0}

    def number(state: fleet_mdp.State) -> int:
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    explored = []
    for state in states:
        starts = sorted({number(after) for after in fleet_mdp.starts(fleet, state)})
        rates: dict[int, float] = defaultdict(float)
        for after, rate in fleet_mdp.events(fleet, state):
            rates[number(after)] += rate
        explored.append(Explored(starts, rates, fleet_mdp.reward_rate(fleet, state)))
    return explored


def joint_actions(states: list[Explored], state: int) -> list[int]:
    """The states reached by starting any number of UAVs, none included."""
    reached = [state]
    for source in reached:
        reached += [after for after in states[source].starts if after not in reached]
    return reached


def uniformised(states: list[Explored]) -> Any:
    """A discrete-time MDP whose average reward a step is the fleet's reward rate."""
    fastest = max(sum(state.rates.values()) for state in states)
    matrix = stormpy.datastructures.SparseMatrixBuilder[float](
        force_dimensions=False, has_custom_row_grouping=True
    )
    rewards: list[float] = []
    for state in range(len(states)):
        matrix.new_row_group(len(rewards))
        for chosen in joint_actions(states, state):
            rates = states[chosen].rates
            staying = {chosen: fastest - sum(rates.values())}
            for after, rate in sorted((rates | staying).items()):
                if rate > 0:
                    matrix.add_next_value(len(rewards), after, rate / fastest)
            rewards.append(states[chosen].reward_rate)

    models = stormpy.models
    labels = models.StateLabeling(len(states))
    labels.add_label("init")
    labels.add_label_to_state("init", 0)
    reward_models = {"reward": models.SparseRewardModel[float](None, rewards)}
    parts = models.SparseModelComponents[float](matrix.build(), labels, reward_models)
    return models.SparseMdp[float](parts)


def solve(model: Any) -> float:
    """The gain, by Storm's value iteration at its relative precision of 1e-6."""
    # Over line and star together, the uniformised MDP was the fastest formulation. A
    # Markov automaton with joint actions took 6% less on line and 20% more on star;
    # one that starts a UAV at a time took 20% to 45% more. stormpy's default, sound
    # environment takes 5% more than this plain one, which meets the precision too.
    # Storm's `--lra:` options, linear programming among them, change nothing here.
    result = stormpy.model_checking(
        model,
        stormpy.parse_property("Rmax=? [LRA]"),
        only_initial_states=True,
        environment=stormpy.Environment(),
    )
    return float(result.get_value(0))


def main() -> None:
    model = uniformised(explore(load(Path(sys.argv[1]))))
    start = process_time()
    gain = solve(model)
    seconds = process_time() - start
    print(json.dumps({"cpu_seconds": seconds, "states": model.nr_states, "gain": gain}))


if __name__ == "__main__":
    main()
