"""What each command takes. This imports none of the engine, so that help is instant."""

import argparse
from collections.abc import Sequence
from typing import Any, NamedTuple

from exactproj import __version__, topics
from exactproj.publishing import formats
from exactproj.topics import options
from exactproj.topics.catalogue import FIT, LINE, PROJECT, SOLVE
from exactproj.topics.options import DETAILS
from exactproj.topics.records import Form, Input, Topic

Argument = tuple[list[str], dict[str, Any]]  # the names and the settings that argparse takes

AUDIT_INPUTS = (
    options.A._replace(help="the matrix; or else the folder of a test set"),
    options.B._replace(form=Form.MATRIX, help="the right sides; or else the folder of a solver's results"),
    Input("x", Form.MATRIX, "the solution that was computed", positional=True),
    options.WEIGHTS,
    options.RIDGE,
    Input("rcond", Form.SCALAR, "the solver's cut-off for singular values, over the largest", placeholder="NUMBER"),
    Input("any_minimiser", Form.FLAG, "where many x fit equally well, do not require the shortest", default=False),
    Input("precision", Form.TEXT, "that the solver worked in (default: double)", choices=("half", "single", "double")),
    *options.FILES,
)
MARK_INPUTS = (options.REVEAL, *(given for given in options.FILES if given.name == "encoding"))
JUDGING = (options.TOLERANCE, options.REVEAL)


class Command(NamedTuple):
    summary: str
    example: str
    arguments: list[Argument]


def parse(argv: Sequence[str]) -> argparse.Namespace:
    # A leading space keeps argparse from taking -1/2, -pi or -oo for an option.
    is_value = [word[:1] == "-" and word[:2] not in ("-", "--") and word not in ("-o", "-h") for word in argv]
    return parser(argv[0] if argv else "").parse_args([" " * value + word for value, word in zip(is_value, argv)])


def parser(only: str | None = None) -> argparse.ArgumentParser:
    """With the arguments of every command, or only of one, which is quicker to build."""
    main = argparse.ArgumentParser(
        prog="exactproj",
        description="Exact projections and least squares, with machine-checked derivations.",
        epilog=f"A matrix is text such as {LINE}, a file, or - for standard input. "
        "Exit status: 0 done, 1 a claim is false, 2 bad input, 3 a claim is undecided.",
    )
    main.add_argument("--version", action="version", version=f"exactproj {__version__}")
    subparsers = main.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, example, arguments) in commands().items():
        command = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  exactproj {name} {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for names, settings in arguments if only in (None, name) else ():
            command.add_argument(*names, **settings)
    return main


def commands() -> dict[str, Command]:
    """There is a command for each topic, and then those that work across topics."""
    report = _argument("--format", "of the report", choices=("text", "json"), default="text")
    key = _argument("--key", "where the worked key goes (default: beside -o, ending in -key)", metavar="FILE")
    quiz = [
        _argument("file", "the kinds of problem, with their points"),
        _argument("--versions", "how many (default: 1)", type=int, default=1, metavar="N"),
        key,
        _argument("--table", "also write an empty table for the answers", metavar="FILE.csv"),
        *_page(styled=False),
    ]
    mark = [
        _argument("file", "the quiz"),
        _argument("answers", "a table with a row for each student: CSV or a workbook"),
        _argument("-o --output", "write the marks to a file that ends in .csv", metavar="FILE"),
        *map(_of_input, MARK_INPUTS),
    ]
    exercises = [
        _argument("kind", "of problem", choices=[*topics.with_exercises(), "prove"]),
        _argument("--count", "how many (default: 5)", type=int, default=5),
        _argument("--seed", "the same seed gives the same sheet", type=int, default=0),
        _argument("--shape", "rows and columns, as 4x2 or 4 2", nargs="+"),
        _argument("--rank", "by default, the largest that leaves an error", type=int),
        _argument("--title", "of the sheet", default="Exercises"),
        key,
        _method(PROJECT),
        *_page(styled=True),
    ]
    return {name: _of_topic(topic) for name, topic in topics.TOPICS.items()} | {
        "prove": Command(
            "prove or refute a statement about matrices of every size",
            '"I - P is a projection" --given "P is a projection"',
            [
                _argument("claim", "an equation, an inequality, a property, or a chain a = b = c"),
                _argument("--given", "what is assumed", nargs="+", action="extend", default=[], metavar="STATEMENT"),
                *_page(styled=True),
            ],
        ),
        "check": Command(
            "judge a claimed answer", f'{LINE} "2 2 4" --x-hat "2/3 1"', [*map(_of_input, check_inputs()), report]
        ),
        "audit": Command(
            "judge a floating-point solution, or a folder of them",
            f'{LINE} "2 2 4" "0.6666666666666666 1"',
            [*map(_of_input, AUDIT_INPUTS), report],
        ),
        "testset": Command(
            "write hard problems and their answers, for a solver in any language",
            "-o problems",
            [
                _argument("-o --output", "the folder", metavar="FOLDER", dest="folder", required=True),
                _argument("--seed", "the same seed gives the same bits", type=int, default=0),
                _argument("--precision", "by default, both", choices=("single", "double")),
            ],
        ),
        "exercises": Command("a question sheet and its worked key", "solve --count 6 --seed 1 -o sheet.tex", exercises),
        "sheet": Command(
            "worked solutions to a TOML file of problems",
            "problems.toml -o solutions.tex",
            [_argument("file", "the problems"), _of_input(options.PROOFS), *_page(styled=False)],
        ),
        "quiz": Command("versions of a quiz, and their key", "quiz.toml --versions 30 -o quiz.tex", quiz),
        "mark": Command("mark a table of answers to a quiz", "quiz.toml answers.csv -o marks.csv", mark),
        "verify": Command(
            "check a saved certificate again",
            "line.json",
            [_argument("file", "a certificate, as written by -o FILE.json")],
        ),
        "completion": Command(
            "print a script that completes commands in your shell",
            "bash",
            [_argument("shell", "your shell", choices=("bash", "zsh", "tcsh"))],
        ),
    }


def check_inputs() -> list[Input]:
    """A problem as `solve` takes it, where b may be left out, and any claimed values."""
    b = options.B._replace(help="the vector, if the claim is about one", required=False)
    claims = [Input(name, Form.MATRIX, f"the claimed {name}", placeholder="VALUE") for name in topics.judged()]
    return [
        options.A,
        b,
        *claims,
        *JUDGING,
        *(given for given in SOLVE.inputs if not given.positional and given.name != "unknowns"),
    ]


def telling_inputs(topic: Topic) -> tuple[Input, ...]:
    return options.ASK, options.PROOFS, *topic.telling


def _of_topic(topic: Topic) -> Command:
    arguments = list(map(_of_input, (*topic.inputs, *telling_inputs(topic))))
    claims = f"judge your own values in place of the page; the names are {', '.join(topic.named)}"
    arguments += [
        _argument("--check", claims, nargs="+", action="extend", metavar="NAME=VALUE"),
        *map(_of_input, JUDGING),
    ]
    if len(topic.routes) > 1:
        arguments.append(_method(topic))
    if topic.has_picture:
        arguments.append(_argument("--plot", "also draw a picture, as .png, .svg or .pdf", metavar="FILE"))
    if topic is FIT:
        arguments.append(_argument("--diagnostics", "also draw the residuals and the leverage", metavar="FILE"))
    return Command(topic.summary, topic.example, [*arguments, *_page(styled=True)])


def _of_input(given: Input) -> Argument:
    option = given.name.replace("_", "-")
    if given.form is Form.FLAG:
        if given.default is None:
            return _argument(f"--{option}", given.help, action=argparse.BooleanOptionalAction)
        if given.default:
            return _argument(f"--no-{option}", given.help, dest=given.name, action="store_false")
        return _argument(f"--{option}", given.help, action="store_true")
    settings = {
        "type": int if given.form is Form.WHOLE else str,
        "choices": given.choices,
        "metavar": given.placeholder,
    }
    if given.positional:
        return _argument(given.name, given.help, nargs=None if given.required else "?", **settings)
    action = "extend" if given.arity == "+" else "store"
    return _argument(f"--{option}", given.help, nargs=given.arity, action=action, required=given.required, **settings)


def _method(topic: Topic) -> Argument:
    return _argument("--method", "the route to the answer", choices=topic.routes)


def _page(styled: bool) -> list[Argument]:
    printable = [name for name, form in formats.FORMATS.items() if not form.is_binary]
    style = _argument("--style", "such as brackets=round,solution=star,error=r", metavar="CHOICES")
    return [
        _argument("--detail", "how much is shown (default: steps)", choices=DETAILS),
        _argument("--format", "by default, text or what the extension of -o names", choices=printable),
        _argument("-o --output", f"write to a file that ends in one of {formats.suffixes()}", metavar="FILE"),
        _argument("--digits", "significant digits of decimals (default: 6)", type=int, metavar="N"),
        _argument("--fragment", "LaTeX to paste, without a preamble", action="store_true"),
        *([style] if styled else []),
    ]


def _argument(names: str, help: str, **settings: Any) -> Argument:
    return names.split(), {"help": help, **settings}
