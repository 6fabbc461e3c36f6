"""What is declared about a topic. These are plain data, so reading them imports none of the engine."""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from importlib import import_module
from typing import Any, NamedTuple


class Form(Enum):
    """What kind of value an input or an output is."""

    SCALAR = auto()
    VECTOR = auto()
    MATRIX = auto()
    BASIS = auto()  # a list of vectors
    TABLE = auto()  # a file of data
    TEXT = auto()
    WHOLE = auto()
    FLAG = auto()


class Input(NamedTuple):
    """A keyword of a topic's function, an argument of its command, and a key of its problem files."""

    name: str
    form: Form
    help: str
    required: bool = False
    positional: bool = False  # in the command
    arity: int | str | None = None  # how many values it takes, where that is not one; "+" for any
    placeholder: str | tuple[str, ...] | None = None  # for its values, in the command's help
    choices: tuple[str, ...] | None = None
    default: bool | None = None  # of a flag; None if leaving it out is a third choice


class Output(NamedTuple):
    """An attribute of a topic's result, and an entry of its certificate's answer."""

    name: str
    form: Form
    key: str = ""  # that the checker knows it by, where that is not its name


class Definition(NamedTuple):
    """What the checker takes the problem to be, and what makes an answer to it right."""

    properties: str  # "module:name" of the functions that each yield named claims about the facts
    given: tuple[str, ...] = ()  # keys of the values that state the problem
    optional: tuple[str, ...] = ()  # of those that it may have too
    formulas: tuple[str, ...] = ()  # of the formulas that it may have
    sizes: Mapping[str, str] = {}  # of values that only it has, as two letters: Q is "mr" where A is "mn"


class Topic(NamedTuple):
    name: str  # of its function, its command, and its kind in problem files and certificates
    summary: str
    example: str  # the arguments of a command
    home: str  # the module that defines its function
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    definition: Definition
    routes: tuple[str, ...] = ("normal",)  # the first is the default; one problem may allow fewer
    has_picture: bool = False
    is_judged: bool = False  # whether `check` takes its outputs
    exercise_shape: tuple[int, int] | None = None  # the default size, if it has exercises

    @property
    def function(self) -> Callable[..., Any]:
        found: Callable[..., Any] = getattr(import_module(self.home), self.name)
        return found
