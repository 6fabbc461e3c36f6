"""Where a table's header and data are, judged from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from exactproj.errors import InputError, quoted

MISSING = ["", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "<na>", "nat", ".", "-", "?", "—", "–"]
COMMENT = r"[ \t]*(?:#(?!N/A|[A-Z/0]+[!?])|```)"  # but not a spreadsheet's #N/A or #DIV/0!
_VALUE = re.compile(
    r"[-+−]?[\d.,．'’ \u00a0\u202f]*\d[.,]?([eEdD][-+]?[0-9]+)?|[-+]?[0-9]+/[0-9]+"  # a number
    r"|[-+]?(?i:inf|nan|n/?a)|#[A-Z/0]+[!?]?"  # what stands where a number failed
    r"|[0-9]{1,4}[-/. ]+\w{1,9}([-/., ]+[0-9]{1,4}([ T].*)?)?|[A-Za-z]{3,9}\.? [0-9]{1,2},? [0-9]{2,4}.*"
)
_DECIMAL_COMMA = re.compile(
    r"[-+−]?((0|[0-9]{4,})?,[0-9]+|[0-9. ]+,([0-9]{1,2}|[0-9]{4,})|[0-9]+[. ][0-9]{3},[0-9]+)([eE][-+]?[0-9]+)?"
)
_DECIMAL_POINT = re.compile(
    r"[-+−]?((0|[0-9]{4,})?\.[0-9]+|[0-9]+\.([0-9]{1,2}|[0-9]{4,})|[0-9]+,[0-9]{3}[.,][0-9,.]+)([eE][-+]?[0-9]+)?"
)


@dataclass(frozen=True)
class Layout:
    separator: str  # " " stands for any run of spaces and tabs
    names: list[str]  # "1", "2", … if there is no header
    first: int  # how many lines come before the data
    mark: str  # the decimal mark, or "" if the lines do not show it
    comments: bool  # whether lines that start with # are comments
    has_index: bool  # a first column without a name, as pandas writes one
    above: list[list[str]]  # the lines that were passed over as titles or header
    sample: list[list[str]]  # the first rows of data


def simplified(name: str) -> str:
    return " ".join(name.split()).casefold()


def is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell.strip("'"))) if len(cell) < 200 else cell.lstrip("-")[:1].isdigit()


def split(line: str, separator: str) -> list[str]:
    """The cells of one line, without the empty ones at its end."""
    line = " ".join(re.split(r"[ \t\r]+", line)).strip() if separator == " " else line.rstrip("\r")
    cells = [line] if separator not in line and '"' not in line else line.split(separator)
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line.replace("\r", " ")], delimiter=separator, skipinitialspace=True), [])
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: Sequence[str], skip: int, wanted: Sequence[str], separator: str = "") -> Layout:
    """`wanted` are column names that the user asked for: a line that has them all is the header."""
    filled = [k for k in range(skip, len(lines)) if lines[k].strip()]
    plain = [k for k in filled if not re.match(COMMENT, lines[k])]
    separator = separator or _separator([lines[k] for k in plain[-200:]])
    comments = plain == filled or any(map(is_value, (c for k in plain[-50:] for c in split(lines[k], separator))))
    rows = {k: cells for k in (plain if comments else filled)[:500] if (cells := split(lines[k], separator))}
    body = [cells for cells in rows.values() if any(map(is_value, cells))]
    if not body:
        raise InputError("it has no rows of numbers" if rows else "it is empty")
    width = Counter(map(len, reversed(body))).most_common(1)[0][0]
    body = [cells for cells in body if len(cells) == width]
    numeric = [
        j
        for j in range(width)
        if 2 * sum(is_value(c[j]) for c in body) >= max(sum(not _is_missing(c[j]) for c in body), 1)
    ]
    first = next((k for k, cells in rows.items() if _is_data(cells, numeric, width)), max(rows))
    above = {k: _unlabelled(cells, width, separator) for k, cells in rows.items() if k <= first}
    header = _header(above, first, numeric, width, wanted)
    if header is None and separator == "\t" and _splits_alike_on_spaces(lines, rows, first, width):
        return find_layout(lines, skip, wanted, " ")
    if header is None:
        start = next(k for k in above if k == first or 2 * sum(map(is_value, rows[k])) >= max(len(rows[k]), width) > 1)
        names = _names_in_passing(lines[:start], separator, width)
        _refuse_split_decimals(rows, start, separator, width)
    else:
        start, names = header + 1, above[header]
        under = [k for k in above if header < k < first]
        if len(under) == 1 and _is_units(rows[under[0]], numeric):
            start = under[0] + 1
    sample = [row for k, row in rows.items() if k >= start]
    numbered = [str(j + 1) for j in range(len(names) or _widest(lines, rows, start, separator, width))]
    indexed = bool(names) and not names[0]
    names = [name or number for name, number in zip(names or numbered, numbered)]
    passed = [row for k, row in rows.items() if k < start]
    return Layout(
        separator, names, start, _mark([c for row in sample for c in row], separator), comments, indexed, passed, sample
    )


def _splits_alike_on_spaces(lines: Sequence[str], rows: dict[int, list[str]], first: int, width: int) -> bool:
    """Data between tabs, under a header between spaces."""
    counts = {k: len(split(lines[k], " ")) for k in rows}
    return width in (counts[k] for k in rows if k < first) and all(
        counts[k] == len(rows[k]) for k in rows if k >= first
    )


def _is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def _separator(lines: list[str]) -> str:
    lines = [re.sub(r'"[^"]*"', "0", line).strip("\r ") for line in lines]
    lines = [line for line in lines if re.search(r"(^|[\s,;|])[-+−]?[.,]?[0-9]", line)] or lines
    for separator in "\t;|,":
        if 2 * sum(separator in line for line in lines) > len(lines):
            spaced = separator == "," and all(
                len(words := line.split()) > 1
                and all(is_value(w) and w[-1] != "," != w[0] and w.count(",") < 2 for w in words)
                and not re.search("[-/:][0-9]", " ".join(w[1:] for w in words))
                for line in lines[-3:]
            )
            return " " if spaced else separator
    dated = all(len(line.split()) < 2 or is_value(line) and re.search("[:a-zA-Z]{2}|:", line) for line in lines[-3:])
    return "\t" if dated else " "


def _is_data(cells: list[str], numeric: list[int], width: int) -> bool:
    chosen = [cells[j] if j < len(cells) else "" for j in numeric]
    complete = len(cells) >= width or len(cells) > 1 or width == 2 and is_value(cells[0])
    return complete and all(is_value(c) or _is_missing(c) for c in chosen) and any(map(is_value, chosen or cells))


def _is_units(cells: list[str], numeric: list[int]) -> bool:
    """`kN, mm` or a rule of dashes. One word alone could be a slip in the first row of data."""
    words = [cells[j] for j in numeric if j < len(cells) and cells[j]]
    if len(words) < 2 or all(map(_is_missing, words)):
        return False
    return not any(re.match(r"[-+−.,]*[0-9]", word) for word in words)


def _unlabelled(cells: list[str], width: int, separator: str) -> list[str]:
    """NIST's header is `Data:  y  x`."""
    return cells[1:] if separator == " " and len(cells) == width + 1 and cells[0].endswith(":") else cells


def _header(
    above: dict[int, list[str]], first: int, numeric: list[int], width: int, wanted: Sequence[str]
) -> int | None:
    asked = {simplified(name) for name in wanted}
    if asked and not all(name.isdigit() and int(name) <= width for name in asked):
        named = [k for k, cells in above.items() if asked <= set(map(simplified, cells))]
        if named:
            return named[-1]
    worded = [
        k for k, cells in above.items() if k < first and not any(is_value(cells[j]) for j in numeric if j < len(cells))
    ]
    worded = [k for k in worded if not re.fullmatch("[-=:─]{3,}", "".join(above[k]))]
    fitting = [k for k in worded if len(above[k]) >= width and (width > 1 or len(above[k]) == 1)]
    # A header with too few names is still a header, so that the rows under it are reported as too wide.
    short = [k for k in worded if len(above[k]) > 1 and above[k][0] and k == first - 1 and wanted]
    return next(iter(fitting[-1:] or short), None)


def _names_in_passing(skipped: Sequence[str], separator: str, width: int) -> list[str]:
    """A header that stands in a comment, as NumPy writes one, or in the last line of `skip`."""
    last = next((line for line in reversed(skipped) if line.strip()), "")
    cells = _unlabelled(split(last.lstrip("# \t"), separator), width, separator)
    return cells if len(cells) == width and not any(map(is_value, cells)) else []


def _widest(lines: Sequence[str], rows: dict[int, list[str]], start: int, separator: str, width: int) -> int:
    """Without a header, a last column that is mostly empty still counts."""
    if separator == " ":
        return width
    counts = Counter(lines[k].count(separator) + 1 for k in rows if k >= start and '"' not in lines[k])
    usual = counts.most_common(1)[0][0] if counts else width
    return max(width, min(usual, max(len(cells) for k, cells in rows.items() if k >= start)))


def _refuse_split_decimals(rows: dict[int, list[str]], start: int, separator: str, width: int) -> None:
    title = rows.get(start - 1, [])
    halves = all(re.fullmatch(r"-?[0-9]+( [0-9]+)?", " ".join(c)) for k, c in rows.items() if k >= start)
    if separator == "," and width == 2 and halves and len(title) == 1 and " " not in title[0]:
        raise InputError(
            f"line {start + 1} has two cells under the one name {quoted(title[0])}: if the commas are "
            "decimal marks, say decimal=',' (--decimal ,); if that line is a title, skip it"
        )


def _mark(cells: list[str], separator: str) -> str:
    if any("," in cell and _DECIMAL_COMMA.fullmatch(cell) for cell in cells):
        return ","
    if any(_DECIMAL_POINT.fullmatch(cell) for cell in cells):
        return "."
    # Between semicolons, 1,250 has a decimal comma, and so 1.250 may have a thousands mark.
    return "," if separator == ";" and any(re.fullmatch(r"[-+−]?[0-9]+[.,][0-9]+", c) for c in cells) else ""
