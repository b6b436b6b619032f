"""The commands. Each takes the command line's options, and runs the same Rust code.

All take `set`, a dict of changes such as `{"fleet.uavs": 3}`; `out`, a folder for the
result's files; and `threads`. They release the GIL, and stop on Ctrl-C.
"""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack

from . import _core
from ._arguments import (
    Changes,
    Path,
    Policies,
    Policy,
    Scenario,
    keywords,
    lineup,
    record,
    source,
)
from ._cluster import HasExecutor, sender
from ._mdp import Discount, Mdp
from ._result import Result

if TYPE_CHECKING:
    import pandas as pd

Optimum: TypeAlias = Literal["auto", "always", "never"]


class Common(TypedDict, total=False):
    set: Changes | None
    out: Path | None
    threads: int | None


class Run(Common, total=False):
    seed: int | None
    replications: int | None
    horizon: float | None
    warmup: float | None


def check(scenario: Scenario, **common: Unpack[Common]) -> Result:
    """Validate and describe a scenario, with the size of its MDP."""
    return _run("check", scenario, common)


def simulate(
    scenario: Scenario,
    policy: Policy,
    *,
    optimum: Optimum | None = None,
    customers: bool = False,
    executor: Executor | HasExecutor | None = None,
    **run: Unpack[Run],
) -> Result:
    """Measure one policy in detail. The options are those of `compare`."""
    given = {**run, "optimum": optimum, "customers": customers}
    return _run("simulate", scenario, given, [policy], executor)


def compare(
    scenario: Scenario,
    policies: Policies | None = None,
    *,
    optimum: Optimum | None = None,
    customers: bool = False,
    executor: Executor | HasExecutor | None = None,
    **run: Unpack[Run],
) -> Result:
    """Measure policies on the same customers; by default the built-in ones that suit.

    A dict gives Python policies names. `seed`, `replications`, `horizon` and `warmup`
    size the run. With `customers`, the folder `out` gets a row for each. An `executor`,
    or a Dask client, does the work, with `threads` for each parcel, by default 1.
    """
    given = {**run, "optimum": optimum, "customers": customers}
    return _run("compare", scenario, given, policies, executor)


def sweep(
    scenario: Scenario,
    vary: Mapping[str, str | Iterable[Any]] | None = None,
    policies: Policies | None = None,
    *,
    goal: str | None = None,
    executor: Executor | HasExecutor | None = None,
    **run: Unpack[Run],
) -> Result:
    """Measure policies on a grid of scenarios, such as `{"fleet.uavs": range(2, 9)}`.

    With a `goal` such as "95% under 3 min", find the smallest fleet that meets it. With
    `out`, finished cells are kept and used again, but for those of Python policies.
    """
    axes = {
        key: values if isinstance(values, str) else list(values)
        for key, values in (vary or {}).items()
    }
    given = {"vary": axes, "goal": goal, **run}
    return _run("sweep", scenario, given, policies, executor)


def solve(
    scenario: Scenario | Mdp,
    *,
    method: Literal["value-iteration", "policy-iteration"] | None = None,
    discount: Discount | None = None,
    tolerance: float | None = None,
    max_sweeps: int | None = None,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Find the optimum within proven bounds. `output` saves a fleet's table.

    The result of a grid or an MDP has `values` and `policy`.
    """
    limits = {"tolerance": tolerance, "max_sweeps": max_sweeps, "output": output}
    given: dict[str, Any] = {**common, **limits, "method": method, "discount": discount}
    if not isinstance(scenario, Mdp):
        return _run("solve", scenario, given)
    if output or common.keys() - {"out", "threads"}:
        raise _core.InputError("an Mdp takes no `set` or `output`")
    given["discount"] = scenario.discount if discount is None else discount
    report, values, policy = _core.solve_pairs(
        scenario.states, scenario.pairs, scenario.rows, keywords(given)
    )
    result = Result(report)
    result.values, result.policy = values, policy
    if folder := common.get("out"):
        result.save(folder)
    return result


def train(
    scenario: Scenario,
    method: Path,
    *,
    steps: float | None = None,
    settings: Changes | None = None,
    seed: int | None = None,
    output: Path | None = None,
    **common: Unpack[Common],
) -> Result:
    """Learn a policy, and save it as `output`, which can then be named as a policy."""
    given = {**common, "method": method, "steps": steps, "seed": seed, "output": output}
    return _run("train", scenario, {**given, "settings": settings})


def explain(
    scenario: Scenario,
    policy: Path,
    *,
    uavs: Sequence[str] = (),
    customers: Sequence[str] = (),
    optimum: Optimum | None = None,
    **run: Unpack[Run],
) -> Result:
    """Show what a built-in or saved policy does in a state, or else where it loses."""
    state = {
        key: [texts] if isinstance(texts, str) else list(texts)
        for key, texts in (("uavs", uavs), ("customers", customers))
    }
    given = {"policy": policy, **state, **run, "optimum": optimum}
    return _run("explain", scenario, given)


def import_map(
    map: Path,
    trips: "Path | pd.DataFrame | None" = None,
    *,
    output: Path | None = None,
    stations: Iterable[tuple[float, float] | str] = (),
    **others: Any,
) -> Result:
    """Make a scenario of a street map and a log of trips. It is `result.scenario`.

    `stations` are latitudes and longitudes. Any other option of `skyrelay import` is a
    keyword, such as `endurance=25`, `launch_time="45s"` or `follow_paths=True`.
    """
    places = [
        place if isinstance(place, str) else ",".join(str(part) for part in place)
        for place in stations
    ]
    given = {**others, "output": output, "stations": places}
    if trips is None or isinstance(trips, str | os.PathLike):
        return _run("import_map", map, {**given, "trips": trips})
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, "trips.csv")
        trips.to_csv(file)
        return _run("import_map", map, {**given, "trips": file})


def example(name: str) -> dict[str, Any]:
    """A built-in scenario, such as "ring", as a dict to edit."""
    return dict(json.loads(_core.example(name)))


def _run(
    function: str,
    scenario: Scenario,
    given: Mapping[str, Any],
    policies: Policies | None = None,
    executor: Executor | HasExecutor | None = None,
) -> Result:
    names, guests = lineup(policies)
    named = {"policy": names[0]} if function == "simulate" else {"policies": names}
    given = {**named, **given}
    threads = given.get("threads") or 1
    send = None if executor is None else sender(executor, guests, threads)
    shown = record(function, scenario, given)
    report = _core.run(function, source(scenario), keywords(given), shown, guests, send)
    if report.failure:
        warnings.warn(report.failure, RuntimeWarning, stacklevel=3)
    return Result(report)
