"""The hard problems as files that any language reads, and a folder of a solver's results in one table."""

import csv
import io
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from exactproj.errors import InputError, counted
from exactproj.numerics.auditing import Audit, audit
from exactproj.numerics.hard import problems
from exactproj.publishing import files

INDEX, HEADER = "testset.csv", ["name", "precision", "rows", "columns", "rcond"]


def write(folder: Path, seed: int, precisions: tuple[str, ...]) -> int:
    """Returns the number of problems. The index is written last, so a folder that has one is whole."""
    contents, lines = dict[str, str](), [",".join(HEADER)]
    for precision in precisions:
        for problem in problems(seed, precision):
            name = f"{problem.name}-{precision}"
            contents |= {f"{name}.{part}.mtx": _market(getattr(problem, part)) for part in "Abx"}
            lines.append(",".join(map(str, (name, precision, *problem.A.shape, problem.rcond or 0))))
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    for name, text in (contents | {INDEX: "\n".join(lines) + "\n"}).items():
        files.write(folder / name, text.encode())
    return len(lines) - 1


def _market(M: np.ndarray) -> str:
    """Seventeen digits give back the same bits, whether they are read as doubles or as singles."""
    entries = (f"{x:.16e}" for x in M.ravel("F").tolist())
    return "\n".join(["%%MatrixMarket matrix array real general", f"{len(M)} {M.size // len(M)}", *entries]) + "\n"


class Results(NamedTuple):
    reports: dict[str, Audit]
    unreadable: dict[str, str]  # each with the reason
    missing: list[str]
    strays: list[str]  # files that are the result of no problem

    @property
    def is_stable(self) -> bool:
        return not self.unreadable and all(report.is_stable for report in self.reports.values())

    def __str__(self) -> str:
        width = max(map(len, [*self.reports, *self.unreadable]))
        lines = [f"{'problem':{width}}  backward  tolerance  forward  verdict"]
        for name, report in self.reports.items():
            verdict = (
                "stable"
                if report.is_stable
                else f"FAILS. {report.cause.removeprefix('The answer is unstable.').strip()}"
            )
            errors = f"{report.backward_error:8.1e}  {report.tolerance:9.1e}  {report.forward_error:7.0e}"
            lines.append(f"{name:{width}}  {errors}  {verdict}".rstrip())
        lines += [
            f"{name:{width}}  FAILS. Its result cannot be read: {reason}" for name, reason in self.unreadable.items()
        ]
        lines += [f"{name} is not named after a problem, and was not read." for name in self.strays[:10]]
        stable = sum(report.is_stable for report in self.reports.values())
        absent = f"; {counted(len(self.missing), 'problem')} without a result" if self.missing else ""
        return "\n".join(
            [*lines, f"{stable} of {len(self.reports) + len(self.unreadable)} results are stable{absent}."]
        )


def judged(folder: Path, results: Path, **standard: Any) -> Results:
    """The result for a problem is NAME.txt or NAME.mtx."""
    rows = list(csv.DictReader(io.StringIO(files.read_text(folder / INDEX))))
    if not rows or list(rows[0]) != HEADER or not all(re.fullmatch(r"[\w-]+", row["name"]) for row in rows):
        raise InputError(f"{folder / INDEX} is not as `exactproj testset` writes it")
    names = {row["name"] for row in rows}
    written = (path for path in results.glob("*") if re.fullmatch(r".*(\.txt|(?<!\.[Abx])\.mtx)", path.name))
    found = Results({}, {}, [], sorted(path.name for path in written if path.stem not in names))
    for row in rows:
        name = row["name"]
        paths = [path for suffix in ("txt", "mtx") if (path := results / f"{name}.{suffix}").is_file()]
        if len(paths) > 1:
            raise InputError(f"{name} has two results, {paths[0].name} and {paths[1].name}")
        if not paths:
            found.missing.append(name)
            continue
        own: dict[str, Any] = {
            "precision": row["precision"],
            "rcond": None if row["rcond"] == "0" else row["rcond"],
        } | standard
        try:
            found.reports[name] = audit(folder / f"{name}.A.mtx", folder / f"{name}.b.mtx", _numbers(paths[0]), **own)
        except InputError as error:
            found.unreadable[name] = str(error)
    if len(found.missing) == len(rows):
        raise InputError(f"{results} has no result, such as {rows[0]['name']}.txt")
    return found


def _numbers(path: Path) -> Any:
    """Plain text is only numbers between spaces. Fortran may write D for E, or no letter before three digits."""
    if path.suffix == ".mtx":
        return path
    return re.sub(r"(?<=[0-9.])([dD](?=[-+0-9])|(?=[-+][0-9]{3}\b))", "e", files.read_text(path)).split()
