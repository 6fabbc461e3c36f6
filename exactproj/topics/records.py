"""What is declared about a topic. These are plain data, so reading them imports none of the engine."""

from collections.abc import Callable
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
    FUNCTION = auto()  # a combination of the basis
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
    is_spanning: bool = False  # whether a list of vectors means its columns


class Output(NamedTuple):
    """An attribute of a topic's result, an entry of its certificate's answer, and a name that `check` takes."""

    name: str
    form: Form
    key: str = ""  # that the checker knows it by, where that is not its name
    criteria: str = ""  # "module:name" of what any right value satisfies; without it, `check` compares with ours
    is_about_b: bool = False  # so that `check` cannot do without b
    is_statistic: bool = False  # it may not exist, and is then nan
    words: str = ""  # for it in a question, as a template of `derive.page.text`; by default, its letter


class Definition(NamedTuple):
    """What the checker takes the problem to be, and what makes an answer to it right."""

    findings: str = ""  # "module:name" of the kinds of `Finding` that its answer is made of
    answer: str = ""  # the value that no answer can be without
    given: tuple[str, ...] = ()  # the matrices that state the problem
    optional: tuple[str, ...] = ()  # those that it may have too
    formulas: tuple[str, ...] = ()  # the formulas that it may have
    takes_several_sides: bool = False  # whether b may have several columns


class Practice(NamedTuple):
    """How exercises on a topic are made."""

    kind: str  # what a user asks for
    maker: str  # "module:name" of its `Maker`
    shape: tuple[int, int] = (3, 2)  # the default size


class Sample(NamedTuple):
    """A problem to click on the web page. Its inputs are text, as a user would type them."""

    title: str
    inputs: dict[str, str | list[str]]


class Topic(NamedTuple):
    name: str  # of its function, its command, and its kind in problem files and certificates
    summary: str
    example: str  # the arguments of a command
    home: str  # the module that defines its function, and its result
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    definition: Definition
    solver: str = ""  # the function in `home` that takes a `Problem` to its result; `check` needs it
    routes: tuple[str, ...] = ("normal",)  # the first is the default; one problem may allow fewer
    telling: tuple[Input, ...] = ()  # keywords of `derivation` that only this topic has
    has_picture: bool = False
    practices: tuple[Practice, ...] = ()
    title: str = ""  # on the web page
    samples: tuple[Sample, ...] = ()
    working: tuple[Output, ...] = ()  # further values that `ask` and `check` take, and a certificate does not list

    @property
    def named(self) -> dict[str, Output]:
        """Whatever can be asked for or checked."""
        return {output.name: output for output in (*self.working, *self.outputs)}

    @property
    def function(self) -> Callable[..., Any]:
        return self._at_home(self.name)

    @property
    def solve(self) -> Callable[..., Any]:
        return self._at_home(self.solver)

    def _at_home(self, name: str) -> Callable[..., Any]:
        found: Callable[..., Any] = getattr(import_module(self.home), name)
        return found
