"""A fleet scenario as plain data. Nodes and stages are indices into lists."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, slots=True)
class Job:
    """One direction of a section, flown empty or with a customer."""

    start: int
    end: int
    time: float
    fuel: float
    reward: float = 0.0


@dataclass(frozen=True, slots=True)
class Stage:
    """A customer's remaining path: its first escort and the stage after that."""

    job: Job
    next: int | None


@dataclass(frozen=True, slots=True)
class Route:
    """A Poisson stream of customers who enter at one stage."""

    stage: int
    rate: float


@dataclass(frozen=True, slots=True)
class Fleet:
    """A scenario with exponential times. A limit that is not set is infinite."""

    stations: list[int]
    flights: list[list[Job]]  # The empty flights out of each node.
    reserve: list[float]  # The fuel from each node to the nearest RSS.
    stages: list[Stage]
    routes: list[Route]
    uavs: int
    tank: float
    refuel_time: float
    customer_limit: float
    queue_limit: float
    waiting_cost: float

    def fuel_needed(self, job: Job) -> float:
        """The least fuel with which the job is legal."""
        return job.fuel + self.reserve[job.end]

    def sharing_job(self, stage: int) -> list[int]:
        """The stages that wait for this one's E-job, and so share its queue limit."""
        job = self.stages[stage].job
        return [index for index, other in enumerate(self.stages) if other.job == job]


def distances(
    flights: Sequence[Sequence[Job]],
    targets: Sequence[int],
    cost: Callable[[Job], float],
) -> list[float]:
    """The least cost of flying empty between each node and its nearest target."""
    best = [0.0 if node in targets else math.inf for node in range(len(flights))]
    improved = list(targets)
    for node in improved:
        for job in flights[node]:
            if best[node] + cost(job) < best[job.end]:
                best[job.end] = best[node] + cost(job)
                improved.append(job.end)
    return best


def load(path: Path, overrides: Mapping[str, float] | None = None) -> Fleet:
    """Read a scenario, with overrides such as `{"fleet.uavs": 3}`."""
    scenario = json.loads(path.read_text(encoding="utf-8"))
    for key, value in (overrides or {}).items():
        _override(scenario, key, value)
    if scenario.get("timing", "exponential") != "exponential":
        raise ValueError(f"{path}: the peers model only exponential times")

    nodes = scenario["nodes"]
    index = {node["id"]: number for number, node in enumerate(nodes)}
    stations = [index[node["id"]] for node in nodes if node["kind"] == "rss"]
    flights, escorts = _jobs(scenario["sections"], index)
    paths = [tuple(index[n] for n in route["path"]) for route in scenario["routes"]]
    tails = sorted({walk[leg:] for walk in paths for leg in range(len(walk) - 1)})
    stage_of = {tail: stage for stage, tail in enumerate(tails)}
    scale = scenario.get("demand_scale", 1.0)
    limits = scenario.get("limits", {})
    return Fleet(
        stations=stations,
        flights=flights,
        reserve=distances(flights, stations, lambda job: job.fuel),
        stages=[Stage(escorts[t[0], t[1]], stage_of.get(t[1:])) for t in tails],
        routes=[
            Route(stage_of[walk], route["rate"] * scale)
            for walk, route in zip(paths, scenario["routes"], strict=True)
        ],
        uavs=scenario["fleet"]["uavs"],
        tank=scenario["fleet"]["fuel"],
        refuel_time=scenario["fleet"]["refuel"],
        customer_limit=limits.get("customers", math.inf),
        queue_limit=limits.get("queue", math.inf),
        waiting_cost=scenario.get("objective", {}).get("waiting_cost", 0.0),
    )


def _override(scenario: dict[str, Any], key: str, value: float) -> None:
    *parents, last = key.split(".")
    place: Any = scenario
    for part in parents:
        place = place[int(part)] if part.isdigit() else place.setdefault(part, {})
    place[last] = value


def _jobs(
    sections: list[dict[str, Any]], index: dict[str, int]
) -> tuple[list[list[Job]], dict[tuple[int, int], Job]]:
    """The empty flights by their start, and the escorts by their start and end."""
    flights: list[list[Job]] = [[] for _ in index]
    escorts = {}
    for section in sections:
        ends = index[section["from"]], index[section["to"]]
        for start, end in (ends, ends[::-1]):
            time = section["fly"]
            flights[start].append(Job(start, end, time, section.get("fly_fuel", time)))
            if "escort" in section:
                time = section["escort"]
                fuel = section.get("escort_fuel", time)
                reward = section.get("reward", 1.0)
                escorts[start, end] = Job(start, end, time, fuel, reward)
    return flights, escorts
