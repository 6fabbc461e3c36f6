"""Lines of text as records, and the separator between their cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from exactproj.reading.spellings import is_value

SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}  # in order of preference
COMMENT = r"[ \t]*(?:#(?!N/A|[A-Z/0]+[!?]|#{2,}[ \t]*(?:[,;|\t]|[-+.]?[0-9]+[.,]?[0-9]*(?:\s|$)))|```)"
"""A line that starts with #, unless that is a spreadsheet's #N/A or #DIV/0!, or its #### for a narrow column."""
CELL_LINES = 1_000  # that one quoted cell may run over
JUDGED = 200  # lines with digits, from which the separator is judged


class Record(NamedTuple):
    """One row. A quoted cell may make it longer than a line."""

    line: int  # on which it starts, from 1
    text: str
    cells: list[str]  # without the empty ones at the end

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def is_comment(self) -> bool:
        return bool(re.match(COMMENT, self.text))


def records(lines: Sequence[str], separator: str, first: int = 1) -> Iterator[Record]:
    return (Record(line, text, split(text, separator)) for line, text in _joined(lines, first))


def split(text: str, separator: str) -> list[str]:
    text = re.sub(r"[ \t\r]+", " ", text).strip() if separator == " " else text.rstrip("\r")
    cells = text.split(separator)
    if '"' in text and len(text) < csv.field_size_limit():
        cells = next(csv.reader([re.sub("[\r\n]+", " ", text)], delimiter=separator, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_separator(lines: Sequence[str]) -> str:
    """The one that leaves the most values, and the fewest cells in which digits are stuck to something else."""
    texts = [text for _, text in _joined(lines[: 10 * JUDGED], 1) if text.strip()]
    rows = [text for text in texts if re.search("(?i)[0-9]|true|false", text)]
    rows = ([text for text in rows if not re.match(COMMENT, text)] or rows)[-JUDGED:]
    rows = list(filter(_may_be_row, rows)) or rows  # titles and notes can outnumber a short table
    found = [mark for mark in "\t;|," if 2 * sum(mark in re.sub('"[^"]*"', "", text) for text in rows) > len(rows)]
    if not found:
        return " "
    best = max(found, key=lambda mark: _evidence(rows, mark)) if len(found) > 1 else found[0]
    # In `1,5  2,5` the commas are decimal marks. In `Sample 1,5` under `name,y` they are not.
    if (
        best == ","
        and " " in "".join(rows)
        and _evidence(rows, " ") > _evidence(rows, ",")
        and not _has_header(texts, rows, ",")
    ):
        return " "
    return best


def _joined(lines: Sequence[str], first: int) -> Iterator[tuple[int, str]]:
    k = 0
    while k < len(lines):
        end = k + 1
        if lines[k].count('"') % 2 and re.search(r'(^|[,;\t|] ?)"', lines[k]) and not re.match(COMMENT, lines[k]):
            later = range(end, min(k + CELL_LINES, len(lines)))
            end = next((j + 1 for j in later if lines[j].count('"') % 2), end)
        yield first + k, "\n".join(lines[k:end])
        k = end


def _may_be_row(text: str) -> bool:
    """Whether it has a value between separators, starts with one, or has several."""
    words = [word.strip('"') for word in text.split()]
    cells = [cell.strip(' \r"') for cell in re.split(r"[\t;|,]", text)]
    return any(map(is_value, [*cells, words[0]])) or sum(map(is_value, words)) > 1


def _evidence(rows: list[str], separator: str) -> int:
    cells = (cell for text in rows for cell in split(text, separator))
    return sum(1 if is_value(cell) else -1 for cell in cells if re.search("[0-9]", cell))


def _has_header(texts: list[str], rows: list[str], separator: str) -> bool:
    width = Counter(len(split(text, separator)) for text in rows).most_common(1)[0][0]
    lines = (split(text, separator) for text in texts)
    return any(len(cells) == width and not any(map(is_value, " ".join(cells).split())) for cells in lines)
