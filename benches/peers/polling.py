"""A polling system as a sparse MDP. Run it to write the scenario: polling FILE.

One server tends four queues of up to 14 customers, who arrive, give up or are served.
It may serve where it stands, walk to another queue, or rest. Time is uniformised.
"""

import itertools
import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass

ARRIVAL_RATES = (0.25, 0.2, 0.15, 0.1)
SERVICE_RATES = (1.0, 1.2, 0.8, 1.5)
HOLDING_COSTS = (0.1, 0.2, 0.15, 0.3)
WALKING_RATE = 0.7
GIVING_UP_RATE = 0.01
WORKING_COST = 0.05
QUEUES = len(ARRIVAL_RATES)
LENGTHS = 15
STATES = QUEUES * LENGTHS**QUEUES
EVENT_RATE = 3.0
REST = QUEUES


@dataclass(frozen=True)
class Action:
    reward: float
    outcomes: dict[int, float]


def states() -> Iterator[list[Action]]:
    """Each state's actions: one for each queue, and then resting."""
    strides = [QUEUES * LENGTHS**power for power in reversed(range(QUEUES))]
    contents = itertools.product(range(LENGTHS), repeat=QUEUES)
    for state, (queues, place) in enumerate(itertools.product(contents, range(QUEUES))):
        rates = {}
        for length, stride, arrival in zip(queues, strides, ARRIVAL_RATES):
            if length < LENGTHS - 1:
                rates[state + stride] = arrival
            if length > 0:
                rates[state - stride] = GIVING_UP_RATE * length
        holding = sum(cost * length for cost, length in zip(HOLDING_COSTS, queues))
        actions = []
        for choice in range(QUEUES + 1):
            own = dict(rates)
            if choice == place and queues[place] > 0:
                own[state - strides[place]] += SERVICE_RATES[place]
            elif choice not in (place, REST):
                own[state - place + choice] = WALKING_RATE
            own[state] = EVENT_RATE - sum(own.values())
            outcomes = {target: own[target] / EVENT_RATE for target in sorted(own)}
            actions.append(Action(-holding - WORKING_COST * (choice != REST), outcomes))
        yield actions


def main() -> None:
    transitions = 0
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        file.write('{"version": 1, "kind": "mdp", "discount": 0.99, "states": {')
        for state, actions in enumerate(states()):
            entry = {
                number: {"reward": action.reward, "next": action.outcomes}
                for number, action in enumerate(actions)
            }
            file.write(f'{"," if state else ""}\n"{state}": {json.dumps(entry)}')
            transitions += sum(len(action.outcomes) for action in actions)
        file.write("}}\n")
    print(json.dumps({"states": STATES, "transitions": transitions}))


if __name__ == "__main__":
    main()
