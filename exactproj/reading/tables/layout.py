"""Where a table's header and first row are, judged from its first records. Each function is one decision."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, islice, pairwise

from exactproj.errors import InputError, quoted
from exactproj.reading.spellings import CLOCK, is_missing, respelled
from exactproj.reading.tables.records import Record, split

IsValue = Callable[[str], bool]

JUDGED = 60  # rows of a block, which show what its columns hold
YEARS = range(1800, 2201)
UNITS = re.compile(r"[(\[].*[)\]]|[kMGmcµun]?(m|s|g|N|Pa|V|A|W|J|Hz|K|L|l|mol|Ω)(/\w+)?|°[CF]?|%|min|h|deg")
HEADINGS = re.compile("(?i)|(sample|name|id|label|item|subject|group|country|region|category|site|well|row)s?( ?id)?")
SAY_WHICH = "say header=True or header=False (--header, --no-header)"


@dataclass(frozen=True)
class Block:
    """Consecutive records that hold values."""

    rows: list[Record]
    width: int  # that most of them have
    numeric: list[int]  # the columns that mostly hold values
    is_value: IsValue

    @staticmethod
    def of(rows: list[Record], is_value: IsValue) -> Block:
        width = Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]
        columns = zip(*(row.cells for row in islice((row for row in rows if len(row.cells) == width), JUDGED)))
        present = [[cell for cell in column if not is_missing(cell)] for column in columns]
        numeric = [j for j, cells in enumerate(present) if cells and 2 * sum(map(is_value, cells)) >= len(cells)]
        return Block(rows, width, numeric, is_value)

    def in_numeric_columns(self, cells: list[str]) -> list[str]:
        return [cells[j] for j in self.numeric if j < len(cells) and not is_missing(cells[j])]

    def could_be_row(self, cells: list[str]) -> bool:
        """A value with a slip in it still counts, so that it is reported and not passed over."""
        values = sum(map(self.is_value, cells))
        is_clean = values > 0 and all(map(self.is_value, self.in_numeric_columns(cells)))
        return (len(cells) > 1 or self.width <= 2) and (is_clean or 2 * values >= max(len(cells), self.width))

    @property
    def is_list_of_settings(self) -> bool:
        """Such as `Gain, 2`: each row starts with a name."""
        return not any(self.is_value(row.cells[0]) or is_missing(row.cells[0]) for row in self.rows)


@dataclass(frozen=True)
class TableLayout:
    block: Block
    header: Record | None
    names: list[str]  # empty without a header; "" for a column that has no name
    start: int  # the line on which the rows start

    @property
    def has_labels(self) -> bool:
        """A first column without a name, as pandas and R write their row labels, or R's "1", "2", …."""
        if not self.names:
            return all(re.match(f'"{k}"[ ,;\\t]+[^" ]', row.text) for k, row in enumerate(self.block.rows, 1))
        return self.names[0] in ("", "Unnamed: 0")


def simplified(name: str) -> str:
    return " ".join(name.split()).casefold()


def find_layout(
    rows: list[Record], separator: str, wanted: Sequence[str], header: bool | None, is_value: IsValue
) -> TableLayout:
    """`rows` are neither blank nor comments. `wanted` are the names of the columns that the user asked for."""
    blocks = [
        Block.of(list(run), is_value) for valued, run in groupby(rows, lambda r: any(map(is_value, r.cells))) if valued
    ]
    if not blocks:
        raise InputError("it has no rows of numbers" if rows else "it is empty")
    if header is not False and (named := _header_with(wanted, rows, blocks, separator)):
        return _under(named, rows, _block_after(named, blocks), separator)
    block = _main_block(blocks, rows)
    first = next((row for row in block.rows if block.could_be_row(row.cells)), block.rows[-1])
    above = [row for row in rows if row.line < first.line]
    if header is False:
        return TableLayout(
            block, None, [], next(row for row in (*above, first) if len(row.cells) >= block.width or row is first).line
        )
    found = _header_among(above, block, separator, is_certain=bool(header or wanted))
    if found is None and (header or _is_header(first, block)):
        found, block = first, _block_after(first, [block])
    return _under(found, rows, block, separator) if found else TableLayout(block, None, [], first.line)


def _header_with(wanted: Sequence[str], rows: list[Record], blocks: list[Block], separator: str) -> Record | None:
    """The line that has every wanted name. Of several, the one above the most rows."""
    if all(name.isdigit() and int(name) <= max(block.width for block in blocks) for name in wanted):
        return None  # they are numbers of columns
    asked, last = set(map(simplified, wanted)), blocks[-1].rows[-1].line
    word = next(iter(min(asked).split()), "")  # a quick first test, since most rows are numbers
    named = [
        row
        for row in rows
        if row.line < last
        and word in row.text.casefold()
        and any(asked <= set(map(simplified, names)) for names in _ways_to_split(row, separator))
    ]
    if len({tuple(row.cells) for row in named}) == 1:
        return named[0]  # a repeated header is refused where the first table ends
    return max(reversed(named), key=lambda row: len(_block_after(row, blocks).rows), default=None)


def _block_after(record: Record, blocks: list[Block]) -> Block:
    for block in blocks:
        if rows := [row for row in block.rows if row.line > record.line]:
            return Block.of(rows, block.is_value)
    raise InputError("it has no rows of numbers under its header")


def _main_block(blocks: list[Block], rows: list[Record]) -> Block:
    """The first, unless it is a preamble: settings, or a line or two, above a fuller table that has a header."""
    above = {below.line: row for row, below in pairwise(rows)}

    def has_header(block: Block) -> bool:
        return block.rows[0].line in above and len(above[block.rows[0].line].cells) >= block.width

    def fullness(block: Block) -> tuple[int, bool, bool]:
        return min(len(block.numeric), 2) if len(block.rows) > 1 else 0, has_header(block), len(block.rows) > 2

    for k, block in enumerate(blocks):
        fuller = [later for later in blocks[k + 1 :] if has_header(later) and fullness(later) > fullness(block)]
        is_set_apart = block.rows[0].line in above or all(later.width != block.width for later in fuller)
        is_stray = len(block.rows) <= 2 and not has_header(block) and is_set_apart
        is_in_title = len(block.rows) == 1 and block.width < max(later.width for later in blocks[k:])
        if not ((block.is_list_of_settings or is_stray) and (fuller or is_in_title)):
            break
    return block


def _header_among(above: list[Record], block: Block, separator: str, is_certain: bool) -> Record | None:
    """The nearest line with a name for each column, passing over rules, and units under a header."""
    worded = [row for row in above if not _is_rule(row) and not all(map(is_missing, row.cells))]
    worded = [row for row in worded if not re.match(r"[<>≤≥] ?[.0-9]", row.cells[0])] or worded  # a bound is no name
    fitting = [row for row in worded if _names(row, block, separator, is_certain)]
    if len(fitting) > 1 and all(UNITS.fullmatch(cell) for cell in fitting[-1].cells if cell):
        is_title = len(fitting[-2].cells) != len(fitting[-1].cells) or fitting[-2].last_line + 1 < fitting[-1].line
        return fitting[-1 if is_title else -2]
    if fitting:
        return fitting[-1]
    # A header with too few names is still a header, so that the rows under it are reported as too wide.
    return worded[-1] if is_certain and worded and len(worded[-1].cells) > 1 else None


def _names(header: Record, block: Block, separator: str, is_certain: bool) -> list[str]:
    """A name for each column, or no names if this line cannot be the header."""
    ways = _ways_to_split(header, separator)
    if fitting := [names for names in ways if len(names) == block.width]:
        return fitting[0]
    if len(header.cells) == block.width - 1:
        if separator == " " and (j := _column_of_times(block)):
            return [*header.cells[:j], "", *header.cells[j:]]  # one name stands over a date and its time
        if _has_row_labels(header, block, separator, is_certain):
            return ["", *header.cells]
    has_empty_last_columns = len(header.cells) > block.width and separator != " "
    return header.cells if has_empty_last_columns else []


def _ways_to_split(header: Record, separator: str) -> list[list[str]]:
    """A typed header may be spaced unlike its rows, and NIST's starts with a label: `Data:  y  x`."""
    if separator not in " \t":
        return [header.cells]
    words = split(header.text, " ")
    ways = [header.cells, words, re.split(r"\s{2,}|\t", header.text.strip())]
    return [words[1:], *ways] if words[0].endswith(":") else ways


def _column_of_times(block: Block) -> int | None:
    return next((j for j, cell in enumerate(block.rows[-1].cells) if re.match(CLOCK, cell)), None)


def _has_row_labels(header: Record, block: Block, separator: str, is_certain: bool) -> bool:
    """R writes no name above its row labels. A title with one word too few looks much the same."""
    labels = [row.cells[0] for row in block.rows]
    are_quoted = all(row.text.startswith('"') for row in (header, *block.rows))
    if len(set(labels)) < len(labels) or header.last_line + 1 < block.rows[0].line:
        return False
    if are_quoted or separator not in " \t":
        return are_quoted and not any(row.text.endswith('"') for row in block.rows if block.is_value(row.cells[-1]))
    if not (0 not in block.numeric or all(map(str.isdigit, labels))):
        return False
    if is_certain or header.text.startswith(" ") and not block.rows[-1].text.startswith(" "):
        return True
    if labels == [str(k + 1) for k in range(len(labels))] and block.width > 2:
        raise InputError(
            f"line {header.line}, {quoted(header.text)}, could be a title, or a header over rows that R has "
            f"numbered: {SAY_WHICH}"
        )
    return False


def _is_header(first: Record, block: Block) -> bool:
    """Whether a first row that holds numbers is made of names: years, or the 0, 1, … that pandas writes."""
    cells, others = (
        first.cells,
        [block.in_numeric_columns(row.cells) for row in block.rows[:JUDGED] if row.line > first.line],
    )
    numbers = [cell for cell in cells if block.is_value(cell)]
    has_words = not all(map(block.is_value, block.in_numeric_columns(cells)))
    are_counted = numbers == [str(j) for j in range(len(numbers))] and len(numbers) == len(cells) - (cells[0] == "")
    if not others:
        return False
    if are_counted and cells[0] == "" and all(row.cells[0] for row in block.rows if row.line > first.line):
        return True
    if _are_years(numbers) and not any(map(_are_years, others)):
        if has_words:
            return True
        reading = "a header of years"
    elif are_counted and _are_floats([cell for row in others for cell in row]):
        reading = "the header that pandas writes"
    elif _heads_the_labels(first, block):
        reading = "a header of numbers"
    else:
        return False
    raise InputError(f"line {first.line}, {quoted(first.text)}, could be {reading} or a row of data: {SAY_WHICH}")


def _heads_the_labels(first: Record, block: Block) -> bool:
    """Above a column of labels stands nothing, or a word such as Sample."""
    labels = [row.cells[0] for row in block.rows if row.line > first.line]
    is_heading = HEADINGS.fullmatch(first.cells[0]) and first.cells[0] not in labels
    return bool(is_heading) and 0 not in block.numeric


def _are_years(cells: list[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"[0-9]{4}(\.0*)?", cell) and int(cell[:4]) in YEARS for cell in cells)


def _are_floats(cells: list[str]) -> bool:
    """Written as a program writes floats, which would have made 0 into 0.0."""
    has_points = all("." in cell or "e" in cell for cell in cells)
    return has_points and (len(cells) > 5 or any(cell.endswith(".0") for cell in cells))


def _under(header: Record, rows: list[Record], block: Block, separator: str) -> TableLayout:
    """The rows start after the header, and after one line of units or a rule."""
    between = [row for row in rows if header.line < row.line < block.rows[0].line]
    passed = [row for row in between if _is_rule(row)]
    passed += [row for row in between if row not in passed and _is_units(row, block)][:1]
    start = (
        max(row.last_line for row in (header, *passed)) + 1
        if between[: len(passed)] == sorted(passed)
        else header.last_line + 1
    )
    return TableLayout(block, header, _names(header, block, separator, is_certain=True) or header.cells, start)


def _is_rule(row: Record) -> bool:
    return bool(re.fullmatch("[-=:─+]{3,}", "".join(row.cells))) and not all(map(is_missing, row.cells))


def _is_units(row: Record, block: Block) -> bool:
    """`kN, mm`. One word alone could be a slip in the first row of data, unless it is a known unit."""
    words = block.in_numeric_columns(row.cells)
    are_words = not any(re.match(r"[-+−.,<>≤≥]*[0-9]", word) for word in words)
    return are_words and (len(words) > 1 or len(words) == 1 and bool(UNITS.fullmatch(words[0])))


def decimal_mark(cells: list[str], separator: str) -> str:
    """The one that some cell shows beyond doubt, as 0,5 and 1.25 do and 1,250 does not."""
    # A workbook's own numbers are written with the exponent d0, and say nothing of the mark in its text.
    numerals = [respelled(cell) for cell in cells if ("," in cell or "." in cell) and "d" not in cell]
    for mark, other in (",", "[.]"), ("[.]", ","):
        plain = rf"(0|[0-9]{{4,}})?{mark}[0-9]+|[0-9]+{mark}([0-9]{{1,2}}|[0-9]{{4,}})"
        grouped = rf"[0-9]+({other}[0-9]{{3}})+{mark}[0-9]+|[0-9]+({other}[0-9]{{3}}){{2,}}"
        if any(map(re.compile(rf"[-+]?({plain}|{grouped})([eE][-+]?[0-9]+)?").fullmatch, numerals)):
            return mark.strip("[]")
    # Between semicolons, 1,250 has a decimal comma, and so 1.250 may have a thousands mark.
    return "," if separator == ";" and any(re.fullmatch(r"[-+]?[0-9]+[.,][0-9]+", cell) for cell in numerals) else ""
