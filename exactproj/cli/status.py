"""How a command ends."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    FALSE_CLAIM = 1
    BAD_INPUT = 2
    UNDECIDED = 3
