"""An imported scenario's demand in RidePy, with its compiled parts.

Vehicles have one seat and no battery, and go in straight lines at walking speed. That
keeps them moving for about as much of the time as skyrelay's UAVs are in the air.

The dispatcher minimises travel and ignores waits, so it would pile requests on a few
vehicles and slow to a crawl. A deadline for each pickup keeps their lists short. The
few requests that it then rejects count as customers, which is in its favour.

RidePy needs a C++ compiler, Boost and Python 3.10, so it has its own environment:

    micromamba create -y -p ~/ridepy -c conda-forge python=3.10 pip libboost-headers
    ~/ridepy/bin/pip install ridepy==2.10.1 "setuptools<80"
    export RIDEPY_PYTHON=~/ridepy/bin/python

From `benches`: $RIDEPY_PYTHON -m peers.ridepy_fleet SCENARIO DAYS
"""

import gc
import json
import math
import random
import sys
from collections import deque
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from time import process_time
from typing import Any, NamedTuple

from ridepy.data_structures import TransportationRequest
from ridepy.fleet_state import SlowSimpleFleetState
from ridepy.util.dispatchers_cython import BruteForceTotalTravelTimeMinimizingDispatcher
from ridepy.util.spaces_cython import Euclidean2D
from ridepy.vehicle_state_cython import VehicleState

SPEED = 1.3 * 60  # Metres a minute.
LONGEST_WAIT = 120.0  # Minutes.

Point = tuple[float, float]


class Request(TransportationRequest):  # type: ignore[misc]
    """The compiled vehicles read a plain request faster than a compiled one."""

    def __repr__(self) -> str:
        """RidePy formats each request for its log, even when that is off."""
        return "request"


class Trip(NamedTuple):
    minute: float
    origin: Point
    destination: Point


def in_hour(value: float | list[float] | dict[str, float], hour: int) -> float:
    """A rate or a factor, in any of the forms that a scenario allows."""
    if isinstance(value, dict):
        return value.get(str(hour), 0.0)
    return value[hour] if isinstance(value, list) else value


def position(node: dict[str, Any]) -> Point:
    return float(node["x"]), float(node["y"])


def draw_trips(scenario: dict[str, Any], days: int) -> list[Trip]:
    """Poisson arrivals on the scenario's routes, at each hour's rates."""
    generator = random.Random(1)
    places = {node["id"]: position(node) for node in scenario["nodes"]}
    routes = scenario["routes"]
    ends = [(places[r["path"][0]], places[r["path"][-1]]) for r in routes]
    trips = []
    for hour in range(24):
        weights = list(accumulate(in_hour(route["rate"], hour) for route in routes))
        factor = in_hour(scenario.get("hourly", 1.0), hour)
        rate = weights[-1] * factor * scenario.get("demand_scale", 1.0)
        if rate == 0:
            continue
        for day in range(days):
            minute = 60.0 * (24 * day + hour)
            end = minute + 60
            while (minute := minute + generator.expovariate(rate)) < end:
                [pair] = generator.choices(ends, cum_weights=weights)
                trips.append(Trip(minute, *pair))
    return sorted(trips)


def starting_places(scenario: dict[str, Any]) -> dict[int, Point]:
    """The vehicles are dealt in turn to the stations."""
    stations = [position(node) for node in scenario["nodes"] if node["kind"] == "rss"]
    uavs = range(scenario["fleet"]["uavs"])
    return {uav: stations[uav % len(stations)] for uav in uavs}


def simulation(starts: dict[int, Point], trips: list[Trip]) -> Iterable[dict[str, Any]]:
    """The events of a run. Nothing is simulated until they are consumed."""
    requests = [
        Request(
            request_id=number,
            creation_timestamp=trip.minute,
            origin=trip.origin,
            destination=trip.destination,
            pickup_timewindow_min=trip.minute,
            pickup_timewindow_max=trip.minute + LONGEST_WAIT,
            delivery_timewindow_min=trip.minute,
            delivery_timewindow_max=math.inf,
        )
        for number, trip in enumerate(trips)
    ]
    space = Euclidean2D(velocity=SPEED)
    fleet = SlowSimpleFleetState(
        initial_locations=starts,
        vehicle_state_class=VehicleState,
        space=space,
        dispatcher=BruteForceTotalTravelTimeMinimizingDispatcher(space.loc_type),
        seat_capacities=1,
    )
    events: Iterable[dict[str, Any]] = fleet.simulate(requests)
    return events


def service(starts: dict[int, Point], trips: list[Trip]) -> tuple[int, float]:
    """The customers delivered and the minutes travelled, from an untimed run."""
    places = dict(starts)
    delivered, metres = 0, 0.0
    for event in simulation(starts, trips):
        if event["event_type"] == "DeliveryEvent":
            trip, vehicle = trips[event["request_id"]], event["vehicle_id"]
            delivered += 1
            metres += math.dist(places[vehicle], trip.origin)
            metres += math.dist(trip.origin, trip.destination)
            places[vehicle] = trip.destination
    return delivered, metres / SPEED


def main() -> None:
    scenario = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    days = int(sys.argv[2])
    starts, trips = starting_places(scenario), draw_trips(scenario, days)
    delivered, minutes = service(starts, trips)
    events = simulation(starts, trips)
    gc.disable()  # Collections would scan the scenario and the requests.
    start = process_time()
    deque(events, maxlen=0)
    result = {
        "cpu_seconds": process_time() - start,
        "customers": len(trips),
        "rejected": len(trips) - delivered,
        "moving_share": minutes / (len(starts) * days * 1440),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
