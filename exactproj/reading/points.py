"""The points that a fit is given as one list, or pasted from a spreadsheet."""

import re
from typing import Any

from exactproj.errors import InputError, located, quoted
from exactproj.reading.reader import MatrixLike, Reader, shape_of
from exactproj.reading.spellings import is_value


def _from_spreadsheet(reader: Reader, text: str) -> list[list[str]]:
    """Columns as they are copied: with tabs between them, perhaps a header, empty cells and decimal commas."""
    rows = [[cell.strip() for cell in line.split("\t")] for line in text.splitlines() if line.strip()]
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    firsts = [row[0] for row in rows]
    if (1 < len(rows) < width - 1 or firsts == ["x", "y"]) and not any(map(is_value, firsts)) and is_value(rows[0][1]):
        reader.notes.append("Each line holds one variable.")
        rows = list(map(list, zip(*rows)))
    if len(rows) > 1 and not any(map(is_value, rows[0])):
        names = rows.pop(0)
        y = next((j for j, name in enumerate(names) if name in ("y", "Y")), len(names) - 1)
        reader.notes.append(f"The variables are named {', '.join(names)}, and {names[y]} is the one that is fitted.")
        rows = [[*row[:y], *row[y + 1 :], row[y]] for row in rows]
    for cell in (cell for row in rows for cell in row):
        if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", cell):
            raise InputError(
                f"{quoted(cell)} could be a decimal or have a thousands mark: write it with a point, or with neither"
            )
    return [[re.sub(r"^([-+]?[0-9]+),([0-9]+)$", r"\1.\2", cell) for cell in row] for row in rows]


def split_points(reader: Reader, points: MatrixLike) -> tuple[list[Any], list[Any]]:
    """The x and the y of a list of points such as (1, 2), (2, 2). The last coordinate is y."""
    with located("points"):
        points = _from_spreadsheet(reader, points) if isinstance(points, str) and "\t" in points.strip() else points
        found = reader.cells(list(points) if isinstance(points, set | frozenset | zip) else points)
        if shape_of(found.rows)[1] < 2 or found.flat and len(found.rows[0]) > 2:
            raise InputError("expected points such as (1, 2), (2, 2), (3, 4)")
    return [row[0] if len(row) == 2 else list(row[:-1]) for row in found.rows], [row[-1] for row in found.rows]
