"""From Python's values to JSON, from which Rust fills the commands' options."""

import json
import math
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from ._core import Action, InputError, Uav

Path: TypeAlias = str | os.PathLike[str]
Scenario: TypeAlias = Path | Mapping[str, Any]
"""A file, the name of a built-in scenario, or a file's contents as a dict."""
Changes: TypeAlias = Mapping[str, Any]
Rule: TypeAlias = Callable[[Uav], Action | None]
Policy: TypeAlias = Path | Rule | Callable[[], Rule]
"""A built-in name, a file, a callable that takes a `Uav`, or a class of those."""
Policies: TypeAlias = Policy | Iterable[Policy] | Mapping[str, Policy]
Guests: TypeAlias = list[tuple[str, Any]]


def to_json(value: object) -> str:
    return json.dumps(_plain(value))


def _plain(value: Any) -> Any:
    """Without NumPy's and pandas's types. A Series keeps an index that says anything."""
    if isinstance(value, str | int | float | None):
        return value
    if hasattr(value, "to_dict") and list(value.index) != list(range(len(value))):
        return _plain(value.to_dict())
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {_plain(key): _plain(entry) for key, entry in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return (
        list(map(_plain, value)) if isinstance(value, list | tuple | range) else value
    )


def source(scenario: Scenario) -> tuple[str, str | None]:
    """The scenario's name, and its JSON unless that is to be read by the name."""
    if isinstance(scenario, Mapping):
        return "scenario", to_json(scenario)
    return os.fspath(scenario), None


def assignments(changes: Changes | None) -> list[str]:
    return [f"{key}={to_json(value)}" for key, value in (changes or {}).items()]


def axes(vary: Mapping[str, str | Iterable[Any]] | None) -> list[str]:
    def written(values: str | Iterable[Any]) -> str:
        return values if isinstance(values, str) else ",".join(map(to_json, values))

    return [f"{key}={written(values)}" for key, values in (vary or {}).items()]


def lineup(policies: Policies | None) -> tuple[list[str], Guests]:
    """Every policy's name or file, and those that are written in Python."""
    if isinstance(policies, Mapping):
        for name, policy in policies.items():
            if not callable(policy) and policy != name:
                raise InputError(f"`{name}`: only a Python policy can be given a name")
        named = list(policies.items())
    elif isinstance(policies, str | os.PathLike) or callable(policies):
        named = [(_name(policies), policies)]
    else:
        named = _named(list(() if policies is None else policies))
    return [name for name, _ in named], [pair for pair in named if callable(pair[1])]


def _named(policies: list[Policy]) -> list[tuple[str, Policy]]:
    """Python policies that share a name, as lambdas do, are numbered."""
    names = [_name(policy) for policy in policies]
    named = []
    for index, (name, policy) in enumerate(zip(names, policies, strict=True)):
        if callable(policy) and names.count(name) > 1:
            name = f"{name} {names[: index + 1].count(name)}"
        named.append((name, policy))
    return named


def _name(policy: Policy) -> str:
    if callable(policy):
        return str(getattr(policy, "__name__", type(policy).__name__))
    return os.fspath(policy)


def keywords(given: Mapping[str, Any]) -> str:
    """The options that were given, as a JSON object."""
    written: dict[str, Callable[[Any], list[str]]] = {
        "set": assignments,
        "settings": assignments,
        "vary": axes,
    }
    values = {
        key: written[key](given[key]) if key in written else _finite(value)
        for key, value in _chosen(given).items()
    }
    return json.dumps(values, default=str)


def record(function: str, scenario: Scenario, given: Mapping[str, Any]) -> str:
    """The call as a report shows it, without the options that change no result."""
    first = "scenario" if isinstance(scenario, Mapping) else repr(os.fspath(scenario))
    shown = [
        f"{key}={value!r}"
        for key, value in _chosen(given).items()
        if key not in ("out", "threads")
    ]
    return f"skyrelay.{function}({', '.join([first, *shown])})"


def _chosen(given: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is `None`, `False` or empty, or says only how to print."""
    plain = {key: _plain(given[key]) for key in given if key not in ("json", "verbose")}
    return {
        key: value
        for key, value in plain.items()
        if value is not False and value not in (None, [], {})
    }


def _finite(value: object) -> object:
    """JSON has no infinity, so that goes as text, and is refused under its keyword."""
    if isinstance(value, list):
        return list(map(_finite, value))
    is_number = not isinstance(value, float) or math.isfinite(value)
    return value if is_number else str(value)
