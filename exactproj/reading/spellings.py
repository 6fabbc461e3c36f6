"""The ways in which a number is written as text, the same in a list, a pasted matrix and a table.

The patterns are in the syntax that Python and polars share, so that a cell and a whole column follow one rule.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

MISSING = r"(?i)^(|#?n/a|n\.?a\.?|[-+]?nan|null|none|<na>|nat|\?|[-—–]{1,2}|\.{1,3}|\*+)$"
UNCALCULATED = "#UNCALCULATED!"  # stands for a workbook's formula whose value was never saved
CALCULATE = "its formula was never calculated: open the file in a spreadsheet, and save it"
MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
UNIT = "[%$€£¥₹]"
GROUP = "[1-9][0-9]{0,2}"  # the digits before the first thousands mark
CLOCK = r"(?i)^(-?)([0-9]+):([0-5][0-9])(?::([0-5][0-9])(?:[.,]([0-9]{1,9}))?)? ?(am|pm)?$"

_SPACE = "[ \u00a0\u202f]"
_DIGITS = "[.,]?[0-9][0-9.,'’ \u00a0\u202f]*"
_SIGN = f"[-+]?{_SPACE}*"


class Rewrite(NamedTuple):
    """In a cell that matches `where`, each match of `old` becomes `new`."""

    where: str
    old: str
    new: str


REWRITES = [
    Rewrite(r"^'[-+−.,]*[0-9][^']*$", "^'", ""),  # as a spreadsheet marks a number as text
    Rewrite("−", "−", "-"),
    Rewrite(rf"^{_SIGN}[$£]{_SPACE}*{_SIGN}{GROUP}(,[0-9]{{3}})+(\.[0-9]*)?$", ",", ""),
    Rewrite(
        f"^{_SIGN}({UNIT}{_SPACE}*{_SIGN}{_DIGITS}|{_DIGITS}([eE][-+]?[0-9]+)?{UNIT})$", f"{_SPACE}*{UNIT}{_SPACE}*", ""
    ),
    Rewrite(f"^-{_SPACE}+{_DIGITS}([eE][-+]?[0-9]+)?$", f"^-{_SPACE}+", "-"),
    Rewrite(rf"^\+{_SPACE}+{_DIGITS}([eE][-+]?[0-9]+)?$", rf"^\+{_SPACE}+", ""),
    Rewrite(f"^[-+]?{GROUP}([ '’\u00a0\u202f][0-9]{{3}})+([.,][0-9]*)?$", "[ '’\u00a0\u202f]", ""),
    Rewrite(rf"^[-+]?{GROUP}(,[0-9]{{3}})+\.[0-9]*$", ",", ""),
    Rewrite(r"^[-+]?[0-9]*\.[0-9]*[dD]([0-9]|[-+]?[0-9]{2,3})$", "[dD]", "e"),  # Fortran's exponent
    Rewrite("(?i)^true$", "^.*$", "1"),
    Rewrite("(?i)^false$", "^.*$", "0"),
]
_NUMERAL = re.compile(
    rf"[-+]?(([0-9]+[.,]?|[0-9]*[.,][0-9]+)([eE][-+]?[0-9]+)?|[0-9]+/[0-9]+|{GROUP}([.,][0-9]{{3}})+([.,][0-9]*)?)"
)
_MISSING = re.compile(MISSING)
_FAILED = re.compile(r"[-+]?(?i:inf|infinity)|#[A-Z/0]+[!?]|#{3,}")  # what stands where a number could not
_MONTH = f"(?i:{'|'.join(MONTHS)})"
_DATE = re.compile(
    r"(?![0-9]+ [0-9 ]+$)[0-9]{1,4}[-/. ]+(\d{1,4}|[A-Za-z]{3,9})([-/., ]+[0-9]{1,4}([ T].*)?)?"
    rf"|[A-Za-z]{{3,9}}\.? [0-9]{{1,2}},? [0-9]{{2,4}}.*|{_MONTH}[a-z]{{0,6}}[-/. ]+[0-9]{{2,4}}"
)
_PLAINLY_DATE = re.compile(
    r"([0-9]{4}([-/.])[0-9]{1,2}\2[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\3([0-9]{2}){1,2})([ T].*)?"
    rf"|(19|20)[0-9]{{2}}-[01][0-9]|(0?[1-9]|1[0-2])/(19|20)[0-9]{{2}}|.*\b{_MONTH}.*"
)


@lru_cache(maxsize=4096)
def respelled(cell: str) -> str:
    """The number without its unit or spacing. A lone comma stays, since only a table can show what it is."""
    cell = cell.strip()
    for where, old, new in REWRITES if not _NUMERAL.fullmatch(cell) or "," in cell else ():
        cell = re.sub(old, new, cell) if re.search(where, cell) else cell
    return cell


def is_missing(cell: str) -> bool:
    return bool(_MISSING.match(cell))


def is_numeral(cell: str) -> bool:
    """Either decimal mark will do."""
    return bool(_NUMERAL.fullmatch(cell) or _NUMERAL.fullmatch(respelled(cell))) and not cell.endswith(",")


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time, or shows that one failed, rather than a name or a label."""
    return (
        is_numeral(cell)
        or len(cell) < 200
        and bool(re.match(CLOCK, cell) or _FAILED.fullmatch(cell) or _DATE.fullmatch(cell))
    )


def is_date(cell: str) -> bool:
    """Whether it is written as nobody writes arithmetic, such as 2024-10-11."""
    return len(cell) < 200 and bool(_DATE.fullmatch(cell) and _PLAINLY_DATE.fullmatch(cell))


def unit_of(cell: str) -> str:
    """The percent or currency sign of a number; "" if it has none."""
    return found[0] if (found := re.search(UNIT, cell)) and is_numeral(cell) else ""


def clock_days(cell: str) -> fmpq | None:
    """A time of day, or a duration, in days. Two parts are hours and minutes."""
    if not (match := re.match(CLOCK, cell)):
        return None
    minus, hours, minutes, seconds, decimals, half = match.groups("")
    if half and not 1 <= int(hours) <= 12:
        return None
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    second = fmpq(int(seconds + decimals or 0), 10 ** len(decimals))
    return (3600 * hour + 60 * int(minutes) + second) / (-86_400 if minus else 86_400)


def level_of(cell: object) -> str:
    """A level as it is named: 2007 and 2007.0 are one, and so are TRUE and True."""
    text = unicodedata.normalize("NFC", " ".join(str(cell).split()))
    if re.fullmatch(r"[-+]?[0-9]+\.0*", text):
        return text.partition(".")[0]
    return text.lower() if text.lower() in ("true", "false") else text
