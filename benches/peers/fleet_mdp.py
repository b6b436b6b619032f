"""The states and transitions of the fleet's continuous-time MDP."""

from collections.abc import Iterator
from typing import NamedTuple

from peers.fleet import Fleet

NO_STAGE = -1


class Uav(NamedTuple):
    """A UAV's job, told by how it ends. An idle UAV has a mean time of zero."""

    node: int
    fuel: float
    time: float = 0.0
    stage: int = NO_STAGE


class State(NamedTuple):
    """The UAVs, sorted as they are interchangeable, and the queue at each stage."""

    uavs: tuple[Uav, ...]
    waiting: tuple[int, ...]

    def with_uav(self, index: int, uav: Uav) -> "State":
        uavs = sorted((*self.uavs[:index], uav, *self.uavs[index + 1 :]))
        return State(tuple(uavs), self.waiting)

    def with_queue(self, stage: int, change: int) -> "State":
        waiting = list(self.waiting)
        waiting[stage] += change
        return State(self.uavs, tuple(waiting))


def initial(fleet: Fleet) -> State:
    """No customers, and full UAVs dealt in turn to the stations."""
    nodes = sorted(fleet.stations[i % len(fleet.stations)] for i in range(fleet.uavs))
    uavs = tuple(Uav(node, fleet.tank) for node in nodes)
    return State(uavs, (0,) * len(fleet.stages))


def starts(fleet: Fleet, state: State) -> Iterator[State]:
    """The states reached at once by giving one idle UAV a job."""
    for index, (node, fuel, busy, _) in enumerate(state.uavs):
        if busy:
            continue
        for job in fleet.flights[node]:
            if fuel >= fleet.fuel_needed(job):
                yield state.with_uav(index, Uav(job.end, fuel - job.fuel, job.time))
        for stage, count in enumerate(state.waiting):
            job = fleet.stages[stage].job
            if count and job.start == node and fuel >= fleet.fuel_needed(job):
                escort = Uav(job.end, fuel - job.fuel, job.time, stage)
                yield state.with_uav(index, escort).with_queue(stage, -1)
        if node in fleet.stations and fuel < fleet.tank:
            yield state.with_uav(index, Uav(node, fleet.tank, fleet.refuel_time))


def events(fleet: Fleet, state: State) -> Iterator[tuple[State, float]]:
    """The states reached by letting time run, with their rates."""
    escorted = sum(uav.stage != NO_STAGE for uav in state.uavs)
    if escorted + sum(state.waiting) < fleet.customer_limit:
        for route in fleet.routes:
            queue = sum(state.waiting[s] for s in fleet.sharing_job(route.stage))
            if route.rate and queue < fleet.queue_limit:
                yield state.with_queue(route.stage, 1), route.rate
    for index, uav in enumerate(state.uavs):
        if uav.time:
            after = state.with_uav(index, Uav(uav.node, uav.fuel))
            stage = None if uav.stage == NO_STAGE else fleet.stages[uav.stage].next
            yield after if stage is None else after.with_queue(stage, 1), 1 / uav.time


def reward_rate(fleet: Fleet, state: State) -> float:
    """An escort's reward is spread over its mean time, which keeps the average."""
    earned = sum(
        fleet.stages[uav.stage].job.reward / uav.time
        for uav in state.uavs
        if uav.stage != NO_STAGE
    )
    return earned - fleet.waiting_cost * sum(state.waiting)
