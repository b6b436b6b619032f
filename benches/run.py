"""Measure skyrelay beside its peers, and print Markdown tables.

First run `cargo build --release` and `pip install . -r benches/requirements.txt`.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from processes import REPOSITORY, BenchmarkError, Skyrelay
from sections import (
    anticipatory,
    fleet,
    imports,
    learning,
    mdp,
    pipeline,
    python,
    reports,
)
from tables import Table, print_table

# A section's docstring is its table's caption.
SECTIONS: dict[str, Callable[[Skyrelay], Table]] = {
    "events": fleet.events,
    "scale": fleet.scale,
    "storm": fleet.storm,
    "optima": fleet.optima,
    "planner": fleet.planner,
    "threads": fleet.threads,
    "quantecon": mdp.quantecon,
    "steps": learning.steps,
    "omega": learning.omega,
    "tables": learning.tables,
    "gaps": anticipatory.gaps,
    "cities": anticipatory.cities,
    "waits": anticipatory.waits,
    "city": anticipatory.city,
    "page": reports.page,
    "sweep": reports.sweep,
    "import": imports.city,
    "streets": imports.waits,
    "built-in": python.built_in,
    "python": python.policies,
    "pomcp": pipeline.pomcp,
    "lookahead": pipeline.lookahead,
    "iterations": pipeline.iterations,
    # Last, so that the others are done if RidePy is not installed.
    "ridepy": imports.ridepy,
}


def parse_arguments() -> argparse.Namespace:
    known = ", ".join(SECTIONS)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"{known} (default: all)"
    )
    parser.add_argument(
        "--binary",
        type=Path,
        default=REPOSITORY / "target/release/skyrelay",
        help="the skyrelay to measure (default: the release build)",
    )
    arguments = parser.parse_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section {name!r}; choose from {known}")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is missing; run `cargo build --release`")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    skyrelay = Skyrelay(arguments.binary.resolve())
    try:
        for name in arguments.sections or SECTIONS:
            section = SECTIONS[name]
            print(f"## {name}\n\n{section.__doc__}\n")
            print_table(section(skyrelay))
            print()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
