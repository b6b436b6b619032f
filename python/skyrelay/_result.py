"""What a command gives back."""

import html
import json
import pathlib
import tempfile
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import Path

if TYPE_CHECKING:
    import pandas as pd

NAMES = ("policy", "baseline", "route", "station", "from", "to", "state", "action")
MAIN_TABLES = ("policies", "sweep", "values", "curve")


@dataclass(frozen=True)
class _Snapshot:
    """A report that has left the process that made it."""

    files: dict[str, bytes]
    printed: str
    source: str

    def text(self) -> str:
        return self.printed

    def scenario(self) -> str:
        return self.source

    def json(self) -> bytes:
        return self.files["results.json"]

    def html(self) -> bytes:
        return self.files["report.html"]

    def save(self, folder: Path) -> None:
        _core.write_files(folder, list(self.files.items()))


class Result:
    """A command's result. It prints as in a terminal, and a notebook shows its page.

    `result["optimum"]` is a key of the command's JSON.
    """

    def __init__(self, report: _core.Report) -> None:
        self._report: _core.Report | _Snapshot = report

    def __getstate__(self) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder)
            files = {
                file.name: file.read_bytes() for file in pathlib.Path(folder).iterdir()
            }
        report = _Snapshot(files, self._report.text(), self._report.scenario())
        return {**self.__dict__, "_report": report}

    def __repr__(self) -> str:
        return self._report.text().rstrip()

    def __getitem__(self, key: str) -> Any:
        return self.json[key]

    def _repr_html_(self) -> str:
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" title="skyrelay report" '
            f'style="width: 100%; height: 720px; border: 0; background: white" '
            f'srcdoc="{html.escape(self.html())}"></iframe>'
        )

    @cached_property
    def json(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(json.loads(self._report.json()))

    @property
    def scenario(self) -> Any:
        """The scenario that was run or imported, as a dict, with any changes made."""
        return json.loads(self._report.scenario())

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """Of a grid or an MDP, each state's value, in order."""
        return self.table("values")["value"].to_numpy(np.float64)

    @cached_property
    def policy(self) -> NDArray[Any]:
        """Of a grid or an MDP, each state's action: its number in an `Mdp`, or its name."""
        return self.table("values")["action"].to_numpy()

    def table(self, name: str | None = None) -> "pd.DataFrame":
        """One of the `tables`; by default the main one."""
        name = name or next((main for main in MAIN_TABLES if main in self.tables), "")
        if name not in self.tables:
            known = ", ".join(self.tables) or "none"
            raise KeyError(f"there is no table {name!r}; this result has {known}")
        return self.tables[name]

    @cached_property
    def tables(self) -> "dict[str, pd.DataFrame]":
        """The CSV files of `--out`, by name, such as `policies`, `routes` and `hours`."""
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder)
            files = sorted(pathlib.Path(folder).glob("*.csv"))
            return {file.stem: _read_table(file) for file in files}

    def html(self) -> str:
        """The report's page."""
        return self._report.html().decode()

    def save(self, folder: Path) -> None:
        """Write the files of `--out`."""
        self._report.save(folder)


def _read_table(file: pathlib.Path) -> "pd.DataFrame":
    # pandas takes longer to import than many commands take to run.
    import pandas as pd

    table = pd.read_csv(
        file,
        dtype=dict.fromkeys(NAMES, str),
        keep_default_na=False,
        na_values=[""],
    )
    for column in table.columns.intersection(list(NAMES)):
        # The files guard what a spreadsheet would take for a formula.
        table[column] = table[column].str.replace(r"^'(\s*[=+\-@])", r"\1", regex=True)
    return table
