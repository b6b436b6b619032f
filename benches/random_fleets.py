"""Random small fleets that no policy was tuned to."""

import random
from typing import Any


def random_fleet(seed: int) -> dict[str, Any]:
    """Two UAVs on 4 to 7 nodes, with uneven times, fuel and rewards."""
    draw = random.Random(seed)
    count = draw.randint(4, 7)
    stations = {0, draw.randrange(count)}
    links = {(draw.randrange(node), node) for node in range(1, count)}
    for _ in range(2):
        low, high = sorted(draw.sample(range(count), 2))
        links.add((low, high))
    sections = [
        {
            "from": f"N{start}",
            "to": f"N{end}",
            "fly": draw.choice((0.5, 1, 2)),
            "fly_fuel": draw.randint(1, 2),
            "escort": draw.randint(2, 4),
            "escort_fuel": draw.randint(2, 3),
            "reward": draw.randint(1, 2),
        }
        for start, end in sorted(links)
    ]
    routes = []
    for _ in range(draw.randint(2, 3)):
        path = [draw.randrange(count)]
        for _ in range(draw.randint(1, 3)):
            ends = [a + b - path[-1] for a, b in sorted(links) if path[-1] in (a, b)]
            if onward := [end for end in ends if end not in path]:
                path.append(draw.choice(onward))
        rate = round(draw.uniform(0.03, 0.12), 3)
        routes.append({"path": [f"N{node}" for node in path], "rate": rate})
    return {
        "version": 1,
        "kind": "fleet",
        "nodes": [
            {"id": f"N{node}", "kind": "rss" if node in stations else "cas"}
            for node in range(count)
        ],
        "sections": sections,
        "routes": routes,
        "fleet": {"uavs": 2, "fuel": draw.randint(9, 14), "refuel": draw.randint(2, 6)},
        "limits": {"customers": draw.randint(2, 3)},
        "objective": {"waiting_cost": draw.choice((0, 0.02, 0.05))},
    }
