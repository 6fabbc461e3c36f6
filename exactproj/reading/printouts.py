"""Matrices as R, MATLAB, Octave, Julia, Sage and Maxima print or construct them, rewritten as plain rows."""

import re

from exactproj.errors import InputError, quoted
from exactproj.reading.brackets import inside, is_list, split

_R_INDEX = re.compile(r"(?m)^[ \t]*\[([0-9]+)\][ \t]+(?=[^\s\[])")
_R_ROW = re.compile(r"[ \t]*\[[0-9]+,\](.*)")
_R_COLUMNS = re.compile(r"\s*(\[,[0-9]+\]\s*)+")
_COLUMNS = re.compile(r"(?m)^[ \t]*Columns? [0-9]+(?: (?:through|and) [0-9]+)?:?[ \t\r]*$")
_SCALE = re.compile(r"\A\s*([0-9.]+e[-+][0-9]+) +\*[ \t\r]*\n")
_JULIA = re.compile(r"\A\s*([0-9]+×[0-9]+|[0-9]+-element)(?: [^\n]*:)?[ \t\r]*\n(?=\s*\S)")  # or MATLAB's
_CONSTRUCTOR = re.compile(r"(?is)\A(?:\w+\.)?(array|matrix|vector|tensor|c(?=\(.*,)) ?(\(.*\))\Z")
_ABRIDGED = re.compile(  # by R, its tibbles, and pandas
    r"\[ reached .{0,40}max.*|(?<=[ℹ…] )(with )?[0-9,]+ more rows?"
    r"|\[[0-9]+ rows x [0-9]+ columns\]|Length: [0-9]+, dtype"
)
_TYPED = re.compile(r"\b(?:np|numpy)\.(?:float|u?int)[0-9]+\(([^()]*)\)")
_RING = re.compile(r"QQ|ZZ|RR|CC|RDF|CDF|SR|AA|QQbar|dtype ?=.*|shape ?= ?\(.*\)")
_SIZE = re.compile(r"(nrow|ncol|byrow) ?= ?(\w+)")


def is_printout(text: str) -> bool:
    signs = (_R_INDEX, _R_COLUMNS, _COLUMNS, _JULIA, _CONSTRUCTOR)
    return any(sign.search(text) for sign in signs) or bool(re.search(r"(?m)^\s*\[[0-9]+,\]|e[-+][0-9]+ +\*\s*$", text))


def require_whole(text: str) -> None:
    if found := _ABRIDGED.search(text):
        raise InputError(
            f"{quoted(found[0])} shows that this printout leaves entries out: save the whole table instead"
        )


def without_scale(text: str) -> tuple[str, str]:
    """MATLAB prints a common factor, such as `1.0e+03 *`, on a line above the entries."""
    return (text[match.end() :], match[1]) if (match := _SCALE.match(text)) else (text, "")


def as_rows(text: str) -> str:
    """The printout without the labels and calls of the other system."""
    text = _TYPED.sub(r"\1", _JULIA.sub("", text))
    if "⎡" in text:  # as our own pages draw a matrix
        return re.sub("[⎡⎢⎣⎤⎥⎦]", " ", text)
    if (call := _CONSTRUCTOR.match(text)) and is_list(f"[{call[2][1:-1]}]"):
        return _constructed(call[1], split(call[2][1:-1], ","))
    if _COLUMNS.search(text):
        return _side_by_side([[line for line in block.splitlines() if line.strip()] for block in _COLUMNS.split(text)])
    if _R_INDEX.match(text):
        return _r_vector(text)
    lines = [line for line in text.splitlines() if line.strip()]
    is_r_matrix = lines and _R_COLUMNS.fullmatch(lines[0]) or any(_R_ROW.match(line) for line in lines[:2])
    return _r_matrix(lines) if is_r_matrix and len(lines) > 1 else text


def _constructed(name: str, arguments: list[str]) -> str:
    arguments = [argument for argument in arguments if not _RING.fullmatch(argument)]
    if name == "c" or arguments and arguments[0].startswith("c("):
        arguments = [re.sub(r"\b([0-9]+)L\b", r"\1", argument) for argument in arguments]  # R's integers
    if name == "c":
        return ", ".join(arguments)
    if arguments and re.match(r"c\(|[-0-9]+:", arguments[0]):
        return _r_call(arguments)
    if len(arguments) == 1:
        return arguments[0]
    if all(map(is_list, arguments)):  # Maxima lists the rows
        return f"[{', '.join(arguments)}]"
    *sizes, entries = arguments
    if not (len(sizes) <= 2 and all(map(str.isdigit, sizes)) and is_list(entries)):
        raise InputError(f"cannot read the argument {quoted(arguments[0])} of {name}(…)")
    items = split(inside(entries), ",")
    return entries if all(map(is_list, items)) else _reshaped(items, *map(int, sizes), by_rows=True)


def _r_call(arguments: list[str]) -> str:
    """matrix(c(…), nrow = 2) fills its columns first."""
    entries, *rest = arguments
    named = {match[1]: match[2] for argument in rest if (match := _SIZE.fullmatch(argument))}
    unnamed = [argument for argument in rest if not _SIZE.fullmatch(argument)]
    named |= zip((key for key in ("nrow", "ncol", "byrow") if key not in list(named)), unnamed)
    sizes = [named.get(key, "0") for key in ("nrow", "ncol")]
    if len(rest) > 3 or not all(map(str.isdigit, sizes)) or named.get("byrow", "F") not in ("T", "TRUE", "F", "FALSE"):
        raise InputError("matrix(…) takes its entries, and then nrow, ncol and byrow")
    if ends := re.fullmatch("(-?[0-9]{1,6}):(-?[0-9]{1,6})", entries):
        items = list(map(str, range(int(ends[1]), int(ends[2]) + 1)))
    else:
        items = split(entries[2:-1], ",")
    return _reshaped(items, *map(int, sizes), by_rows=named.get("byrow", "F")[0] == "T")


def _reshaped(items: list[str], m: int, n: int = 0, *, by_rows: bool) -> str:
    m = m or len(items) // (n or 1)
    n = n or len(items) // max(m, 1)
    if m * n != len(items):
        raise InputError(f"{len(items)} entries do not fill {m} rows of {n}")
    rows = (items[i * n : (i + 1) * n] if by_rows else items[i::m] for i in range(m))
    return f"[{', '.join('[' + ', '.join(row) + ']' for row in rows)}]"


def _r_vector(text: str) -> str:
    """Each line starts with the place of its first entry, which shows whether any has been lost."""
    _, *parts = _R_INDEX.split(text)
    entries: list[str] = []
    for place, line in zip(parts[::2], parts[1::2]):
        if int(place) != len(entries) + 1:
            raise InputError(f"the line that starts with [{place}] should start with [{len(entries) + 1}]")
        entries += line.split()
    return ", ".join(entries)


def _r_matrix(lines: list[str]) -> str:
    """A wide matrix is printed in blocks of columns, each under its own line of labels."""
    blocks: list[list[str]] = [[]]
    are_rows_named = not any(map(_R_ROW.match, lines))
    for line in lines:
        if _R_COLUMNS.fullmatch(line) or not (are_rows_named or _R_ROW.match(line)):
            blocks.append([])
        else:
            blocks[-1].append(" ".join(line.split()[1:]) if are_rows_named else line.partition("]")[2])
    return _side_by_side(blocks)


def _side_by_side(blocks: list[list[str]]) -> str:
    blocks = [block for block in blocks if block]
    if len(set(map(len, blocks))) != 1:
        raise InputError("the blocks of columns have different numbers of rows")
    return "\n".join(" ".join(parts) for parts in zip(*blocks))
