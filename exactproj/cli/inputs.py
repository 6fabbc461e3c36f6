"""An argument is text, a file, or standard input."""

import os
import re
import signal
import sys
from pathlib import Path
from typing import Any

_FILE_NAME = re.compile(r".*\.(csv|tsv|txt|dat|xlsx?|ods|parquet|tex|m|npy|mtx|gz)", re.IGNORECASE)


def matrix(argument: str | None) -> Any:
    if argument is None:
        return None
    text = argument.strip()
    if text == "-":
        return table(text)
    if _FILE_NAME.fullmatch(text) or (os.path.exists(text) and not re.fullmatch(r"[-0-9.]+|[a-zA-Z]", text)):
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
