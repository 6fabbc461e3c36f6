"""The two ways in which exactproj says no."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """The input is malformed, past a stated limit, or cannot be decided exactly."""


class VerificationError(Exception):
    """A claim is false."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def require_whole(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise InputError(f"{name}: expected a whole number from {least}, not {quoted(value)}")


def counted(count: int, noun: str, plural: str = "") -> str:
    """'1 row', '2 rows'."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def quoted(text: object) -> str:
    """Users' text for a message, cut short and free of control characters."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def shortened(text: str) -> str:
    """Users' text for a page, on one short line."""
    line = " ".join(text.strip().rstrip(",;|").split())
    return line if len(line) <= 40 else line[:39] + "…"
