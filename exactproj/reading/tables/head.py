"""What the first lines of a text table settle, and an account of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from exactproj.errors import InputError, counted, quoted, shortened
from exactproj.reading.options import FileOptions
from exactproj.reading.tables.layout import IsValue, TableLayout, decimal_mark, find_layout, simplified
from exactproj.reading.tables.records import SEPARATORS, Record, find_separator, records, split

JUDGED = 2_000  # records
GLIMPSE = 200  # rows, from which the decimal mark and the kind of each column are judged


@dataclass(frozen=True)
class Head:
    separator: str  # " " stands for any run of spaces and tabs
    has_comments: bool  # whether lines that start with # are comments
    layout: TableLayout
    names: list[str]  # a column without one has its number
    mark: str
    sample: list[list[str]]  # the first rows
    above: list[Record]  # what was passed over before them, but for blank lines and the header
    account: list[str]

    def is_labelled_row(self, text: str) -> bool:
        """Whether a line that starts with # is a row after all, as where its label is #12 or #ff8800."""
        block, cells = self.layout.block, split(text, self.separator)
        values = block.in_numeric_columns(cells)
        if 0 in block.numeric or len(cells) < block.width or not re.match(r"#[^\s#]", cells[0]):
            return False
        if not values or not all(map(block.is_value, values)):
            return False
        if re.fullmatch(r"#([0-9].*|[0-9a-fA-F]{6})", cells[0]):
            return True
        raise InputError(
            f"{quoted(cells[0])} could be a label or start a comment: "
            "put a label in quotation marks, or a space after the # of a comment"
        )


def read_head(lines: list[str], options: FileOptions, wanted: Sequence[str], is_value: IsValue, given: str) -> Head:
    """`given` is the separator, if it is known."""
    separator = given or _separator(lines[options.skip :], options.decimal)
    filled = _first_records(records(lines[options.skip :], separator, options.skip + 1), wanted, is_value)
    rows = [record for record in filled if not record.is_comment]
    has_comments = any(is_value(cell) for record in rows for cell in record.cells) or rows == filled
    rows = rows if has_comments else filled
    layout = find_layout(rows, separator, wanted, options.header, is_value)
    if layout.header is None and options.header is None:
        _refuse_split_decimals(layout, rows, separator)
        layout = _with_header_in_passing(layout, lines, separator, options.skip)
    sample = [row.cells for row in layout.block.rows if row.line >= layout.start][:GLIMPSE]
    width = len(layout.names) or _widest(layout, separator)
    names = [name or str(j + 1) for j, name in enumerate(layout.names or [""] * width)]
    mark = decimal_mark([cell for row in sample for cell in row], separator)
    above = [
        row for row in filled if row.line < layout.start and not (layout.header and row.line == layout.header.line)
    ]
    account = _account(layout, above, options, "" if given or width == 1 else separator, options.decimal or mark)
    return Head(separator, has_comments, layout, names, mark, sample, above, account)


def _first_records(found: Iterator[Record], wanted: Sequence[str], is_value: IsValue) -> list[Record]:
    """Enough to hold the start of the table. A few will do, unless they may all be a preamble."""
    filled = (record for record in found if record.cells)
    first = list(islice(filled, 2 * GLIMPSE))
    text = simplified(" ".join(record.text for record in first[:GLIMPSE]))
    is_in_table = all(is_value(record.cells[0]) for record in first[GLIMPSE:]) and all(
        simplified(name) in text for name in wanted
    )
    return first if is_in_table else first + list(islice(filled, JUDGED - len(first)))


def _separator(lines: list[str], decimal: str) -> str:
    """A comma that the user calls the decimal mark separates nothing, unless such numbers are quoted."""
    if lines and (stated := re.fullmatch(r'"?sep=([,;|\t])"?\r?', lines[0])):  # as Excel reads it
        return stated[1]
    found = find_separator(lines)
    return " " if found == decimal == "," and not any('"' in line for line in lines) else found


def _with_header_in_passing(layout: TableLayout, lines: list[str], separator: str, skip: int) -> TableLayout:
    """The header may stand in a comment, as NumPy writes one, or on the last line that `skip` passes over."""
    number = next((k for k in range(layout.start - 1, 0, -1) if lines[k - 1].strip()), 0)
    if not number or number > skip and not lines[number - 1].lstrip().startswith("#"):
        return layout
    cells = split(lines[number - 1].lstrip("# \t"), separator)
    cells = cells[1:] if separator == " " and cells and cells[0].endswith(":") else cells
    if len(cells) != layout.block.width or any(map(layout.block.is_value, cells)):
        return layout
    return replace(layout, header=Record(number, lines[number - 1], cells), names=cells)


def _widest(layout: TableLayout, separator: str) -> int:
    """Without a header, a last column that is mostly empty still counts."""
    rows, width = layout.block.rows, layout.block.width
    if separator == " ":
        return width
    counts = Counter(row.text.count(separator) + 1 for row in rows if '"' not in row.text)
    usual = counts.most_common(1)[0][0] if counts else width
    return max(width, min(usual, max(len(row.cells) for row in rows if row.line >= layout.start)))


def _refuse_split_decimals(layout: TableLayout, rows: list[Record], separator: str) -> None:
    title = next((row.cells for row in rows if row.last_line + 1 == layout.start), [])
    halves = all(re.fullmatch(r"-?[0-9]+( [0-9]+)?", " ".join(row.cells)) for row in layout.block.rows)
    if separator == "," and layout.block.width == 2 and halves and len(title) == 1 and " " not in title[0]:
        raise InputError(
            f"line {layout.start} has two cells under the one name {quoted(title[0])}: if the commas are "
            "decimal marks, say decimal=',' (--decimal ,); if that line is a title, say header=False (--no-header)"
        )


def _account(layout: TableLayout, above: list[Record], options: FileOptions, separator: str, mark: str) -> list[str]:
    clauses = [f"cells are separated by {SEPARATORS[separator]}"] if separator else []
    clauses += ["the decimal mark is a comma"] if mark == "," else []
    clauses += [f"{counted(options.skip, 'line')} skipped, as asked"] if options.skip else []
    clauses.append(f"line {layout.header.line} is the header" if layout.header else "there is no header")
    clauses += ["the first column labels the rows"] if layout.has_labels else []
    if not layout.header and separator.strip(" ") and layout.block.rows[-1].text.rstrip("\r").endswith(separator):
        clauses.append("empty cells at the ends of the rows are no column")
    if above:
        listed = [f"line {record.line} (“{shortened(record.text)}”)" for record in above[:3]]
        more = f" and {len(above) - 3:,} more, to line {above[-1].line}" if len(above) > 3 else ""
        clauses.append(f"passed over above the rows: {', '.join(listed)}{more}")
    return clauses
