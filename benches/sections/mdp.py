"""Benchmarks of general MDPs. Each yields the header of a table, then its rows."""

import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from processes import REPOSITORY, BenchmarkError, Skyrelay, measure, run_peer
from tables import Table

DISCOUNTS = ("0.99", "0.999")


def polling(skyrelay: Skyrelay) -> Table:
    """Seconds to solve a polling model to 1e-6 on one thread, against QuantEcon"""
    yield "Discount", "Transitions", "skyrelay", "QuantEcon", "Ratio", "With reading"
    with TemporaryDirectory() as folder:
        file = str(Path(folder) / "polling.json")
        peer = run_peer("polling", file, *DISCOUNTS)
        for discount in DISCOUNTS:
            options = ["--discount", discount, "--threads", "1", "--json"]
            command = [str(skyrelay.binary), "solve", file, *options]
            whole, theirs = measure(command, REPOSITORY), peer[discount]
            if abs(whole.output["values"]["0"] - theirs["first_value"]) > 2e-6:
                raise BenchmarkError(f"the values differ at {discount}")
            ours = _solving_seconds(command)
            yield (
                discount,
                f"{peer['transitions']:,}",
                f"{ours:.2f}",
                f"{theirs['cpu_seconds']:.2f}",
                f"{theirs['cpu_seconds'] / ours:.1f}",
                f"{whole.cpu_seconds:.2f}",
            )


def _solving_seconds(command: list[str]) -> float:
    """The wall time that the log gives for solving, without reading the file."""
    log = subprocess.run([*command, "-v"], capture_output=True, text=True, check=True)
    found = re.search(r"Solving the MDP took ([\d.]+)(m?)s", log.stderr)
    if found is None:
        raise BenchmarkError("the log gives no time for solving")
    return float(found[1]) / (1000 if found[2] else 1)
