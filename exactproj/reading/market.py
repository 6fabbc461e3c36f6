"""The Matrix Market format, with each decimal kept as it is written."""

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.reading.literals import plain_number

BANNER = "%%matrixmarket"
PARTS = {"real": 1, "double": 1, "integer": 1, "complex": 2, "pattern": 0}  # numbers in one entry
MIRRORED = {"general": "", "symmetric": "{}", "skew-symmetric": "-({})", "hermitian": "conjugate({})"}


def market_rows(text: str) -> list[list[object]]:
    banner, *lines = text.strip().splitlines()
    lines = [line for line in lines if line.strip() and not line.lstrip().startswith("%")]
    match banner.lower().split(), lines[0].split() if lines else []:
        case [_, "matrix", "coordinate" | "array" as form, field, symmetry], [*sizes] if (
            field in PARTS and symmetry in MIRRORED and len(sizes) == 2 + (form == "coordinate")
        ) and all(size.isascii() and size.isdigit() and len(size) < 20 for size in sizes):
            m, n, *count = map(int, sizes)
        case _:
            raise InputError(f"cannot read the Matrix Market header {quoted(banner)}, or the sizes under it")
    limits.require(max(m, 1) * max(n, 1), limits.ENTRIES, "the number of entries")
    if MIRRORED[symmetry] and m != n:
        raise InputError(f"a {symmetry} matrix must be square")
    words = [line.split() for line in lines[1:]]
    places = [_place(line[:2], m, n) for line in words] if count else _column_by_column(m, n, symmetry)
    if len(words) != (count[0] if count else len(places)):
        raise InputError(f"it has {len(words):,} entries, but its header says {count[0] if count else len(places):,}")
    rows: list[list[object]] = [[0] * n for _ in range(m)]
    for (i, j), line in zip(places, words):
        entry = _entry(line[2 * len(count) :], PARTS[field])
        if rows[i][j] != 0:
            raise InputError(f"row {i + 1}, column {j + 1} is given twice, so it could be the sum or the last")
        rows[i][j] = entry
        if MIRRORED[symmetry] and i != j:
            rows[j][i] = MIRRORED[symmetry].format(entry)
    return rows


def _place(words: list[str], m: int, n: int) -> tuple[int, int]:
    if len(words) < 2 or not all(
        w.isascii() and w.isdigit() and 1 <= int(w[:20]) <= size for w, size in zip(words, (m, n))
    ):
        raise InputError(f"{quoted(' '.join(words))} is no place in a matrix of {m} rows and {n} columns")
    return int(words[0]) - 1, int(words[1]) - 1


def _column_by_column(m: int, n: int, symmetry: str) -> list[tuple[int, int]]:
    """With a symmetry, only the lower triangle is stored."""
    below = {"general": -m - n, "skew-symmetric": 1}.get(symmetry, 0)
    return [(i, j) for j in range(n) for i in range(max(j + below, 0), m)]


def _entry(words: list[str], parts: int) -> str:
    if len(words) != parts or any(
        plain_number(word) is None and word.lstrip("+-").lower() not in ("nan", "inf") for word in words
    ):
        raise InputError(f"cannot read the entry {quoted(' '.join(words))}")
    return "1" if not parts else words[0] if parts == 1 else f"({words[0]}) + ({words[1]})*i"
