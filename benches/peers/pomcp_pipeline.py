"""The pipeline under pomdp-py's POMCP, with the threshold rule for its rollouts.

From `benches`: python -m peers.pomcp_pipeline SCENARIO EPISODES
"""

import contextlib
import io
import json
import random
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev
from time import process_time
from typing import Any

import pomdp_py

SIMULATIONS = 100
PARTICLES = 100
DEPTH = 60
MOST_STAGES = 150


@dataclass(frozen=True)
class State(pomdp_py.State):  # type: ignore[misc]
    """`seen` is the level last seen at each segment, or -1; the rollouts need it."""

    position: int
    levels: tuple[int, ...]
    seen: tuple[int, ...]


@dataclass(frozen=True)
class Action(pomdp_py.Action):  # type: ignore[misc]
    step: int


@dataclass(frozen=True)
class Observation(pomdp_py.Observation):  # type: ignore[misc]
    level: int


ACTIONS = LEFT, RIGHT, FIX = Action(-1), Action(1), Action(0)


class World(pomdp_py.BlackboxModel):  # type: ignore[misc]
    def __init__(self, scenario: dict[str, Any]) -> None:
        self.costs: list[float] = scenario["costs"]
        self.worsening: list[float] = [*scenario["worsening"], 0]

    def worsen(self, level: int) -> int:
        return level + (random.random() < self.worsening[level])

    def sample(
        self, state: State, action: Action
    ) -> tuple[State, Observation, float, int]:
        levels, seen = list(state.levels), list(state.seen)
        cost = sum(self.costs[level] for level in levels)
        if action == FIX:
            levels[state.position] = 0
        position = min(max(state.position + action.step, 0), len(levels) - 1)
        levels = [self.worsen(level) for level in levels]
        seen[position] = levels[position]
        after = State(position, tuple(levels), tuple(seen))
        return after, Observation(levels[position]), -cost, 1


class Threshold(pomdp_py.RolloutPolicy):  # type: ignore[misc]
    def get_all_actions(self, **_: Any) -> tuple[Action, ...]:
        return ACTIONS

    def rollout(self, state: State, _: Any = None) -> Action:
        here, unseen = state.position, -1 in state.seen
        if state.seen[here] >= (2 if unseen else 1):
            return FIX
        wanted = [
            (abs(segment - here), segment)
            for segment, level in enumerate(state.seen)
            if (level < 0 if unseen else level > 0)
        ]
        return FIX if not wanted else LEFT if min(wanted)[1] < here else RIGHT


def episode(scenario: dict[str, Any], seconds: list[float]) -> float:
    """The discounted cost. The particles are drawn afresh from the exact belief."""
    world, discount = World(scenario), scenario["discount"]
    start, count = scenario["start"], len(scenario["costs"])
    chances = [list(prior) for prior in scenario["prior"]]

    def draw() -> tuple[int, ...]:
        return tuple(random.choices(range(count), row)[0] for row in chances)

    levels = draw()
    seen = tuple(levels[at] if at == start else -1 for at in range(len(levels)))
    state, total = State(start, levels, seen), 0.0
    for stage in range(MOST_STAGES):
        if not any(state.seen):
            break
        here = state.position
        chances[here] = [float(level == state.seen[here]) for level in range(count)]
        particles = [State(here, draw(), state.seen) for _ in range(PARTICLES)]
        rule = Threshold()
        agent = pomdp_py.Agent(
            pomdp_py.Particles(particles), rule, blackbox_model=world
        )
        planner = pomdp_py.POMCP(
            max_depth=DEPTH,
            discount_factor=discount,
            planning_time=-1,
            num_sims=SIMULATIONS,
            exploration_const=10 * max(scenario["costs"]),
            rollout_policy=rule,
        )
        began = process_time()
        action = planner.plan(agent)
        seconds.append(process_time() - began)
        state, _, reward, _ = world.sample(state, action)
        total -= discount**stage * reward
        if action == FIX:
            chances[here] = [float(level == 0) for level in range(count)]
        for row in chances:
            for level in reversed(range(count - 1)):
                flow = row[level] * world.worsening[level]
                row[level] -= flow
                row[level + 1] += flow
    return total


def main() -> None:
    random.seed(1)
    scenario = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    seconds: list[float] = []
    with contextlib.redirect_stdout(io.StringIO()):
        costs = [episode(scenario, seconds) for _ in range(int(sys.argv[2]))]
    result = {
        "seconds_a_decision": mean(seconds),
        "cost": mean(costs),
        "standard_error": stdev(costs) / len(costs) ** 0.5,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
