"""An argument is text, a file, or standard input."""

import os
import re
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from exactproj.errors import InputError
from exactproj.reading.files import SUFFIXES
from exactproj.topics.records import Form, Input


def matrix(argument: str | None) -> Any:
    if argument is None:
        return None
    text = argument.strip()
    if text == "-":
        return table(text)
    if text.lower().endswith(SUFFIXES) or (os.path.exists(text) and not re.fullmatch(r"[-0-9.]+|[a-zA-Z]", text)):
        prepare_tables()
        return Path(text)
    return text


def table(argument: str) -> Any:
    prepare_tables()
    return sys.stdin.buffer if argument == "-" else Path(argument.strip())


def prepare_tables() -> None:
    """Polars takes over Ctrl-C when it is imported, and would then ignore it outside its own work."""
    handler = signal.getsignal(signal.SIGINT)
    import polars  # noqa: F401

    if handler == signal.SIG_DFL:
        signal.signal(signal.SIGINT, handler)


def keywords(arguments: Namespace, declared: Sequence[Input]) -> dict[str, Any]:
    """Those of the inputs that were given, as the library takes them."""
    values = {given: value for given in declared if (value := getattr(arguments, given.name)) is not None}
    if list(values.values()).count("-") > 1:
        raise InputError("only one argument can be read from standard input")
    return {given.name: _opened(given, value) for given, value in values.items()}


def _opened(given: Input, value: Any) -> Any:
    """A word that names a file, or standard input, becomes that file."""
    if given.form in (Form.VECTOR, Form.MATRIX):
        return tuple(map(matrix, value)) if given.arity else matrix(value)
    return table(value) if given.form is Form.TABLE else value


def claims(words: list[str]) -> dict[str, Any]:
    pairs = [word.partition("=")[::2] for word in words]
    if not all(value for _, value in pairs):
        raise InputError('--check: expected a name and a value, as in x_hat="2/3 1"')
    return {name.strip().replace("-", "_"): matrix(value) for name, value in pairs}


def as_rows(words: list[str]) -> str:
    """--x 1 2 3 is one predictor, and --x "1 2 3" "0 1 0" is two."""
    return "[" + "; ".join(words) + "]" + ("^T" if any(re.search(r"\S[ ,]+\S", word) for word in words) else "")
