"""What each command takes. This imports none of the engine, so that help is instant."""

import argparse
from collections.abc import Sequence
from typing import Any

from exactproj import __version__

FORMATS = ("text", "latex", "markdown", "html", "json")
LINE = '"1 1; 1 2; 1 3"'
CLAIMS = "x-hat projection error P pinv Q R U S V singular-values null-basis orthogonal-basis sse distance rank".split()
COMMANDS = {
    "solve": ("the least-squares solution of Ax = b", f'{LINE} "2 2 4"'),
    "project": ("the projection of b onto a subspace", '"1 1 1" --onto "x - 2y - z = 0"'),
    "projector": ("the matrix that projects onto a subspace", LINE),
    "pinv": ("the pseudoinverse", LINE),
    "qr": ("the QR factorisation, by Gram-Schmidt", LINE),
    "svd": ("the singular value decomposition", LINE),
    "fit": ("a curve through data, with its statistics", '--x "1 2 3" --y "2 2 4"'),
    "approximate": ("the best approximation of a function", '"exp(x)" --degree 2 --on 0 1'),
    "check": ("judge a claimed answer", f'{LINE} "2 2 4" --x-hat "2/3 1"'),
    "audit": ("count the correct digits of a floating-point solution", f'{LINE} "2 2 4" "0.66667 1"'),
    "exercises": ("a question sheet and its worked key", "solve --count 6 --seed 1 -o sheet.tex"),
    "sheet": ("worked solutions to a TOML file of problems", "problems.toml -o solutions.tex"),
    "verify": ("check a saved certificate again", "line.json"),
    "completion": ("print a script that completes commands in your shell", "bash"),
}


def parse(argv: Sequence[str]) -> argparse.Namespace:
    # A leading space keeps argparse from taking -1/2, -pi or -oo for an option.
    is_value = [word[:1] == "-" and word[:2] not in ("-", "--") and word not in ("-o", "-h") for word in argv]
    return parser().parse_args([" " * value + word for value, word in zip(is_value, argv)])


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="exactproj",
        description="Exact projections and least squares, with machine-checked derivations.",
        epilog=f"A matrix is text such as {LINE}, a file, or - for standard input. "
        "Exit status: 0 done, 1 a claim is false, 2 bad input.",
    )
    main.add_argument("--version", action="version", version=f"exactproj {__version__}")
    subparsers = main.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, example) in COMMANDS.items():
        command = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog=f"example:\n  exactproj {name} {example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for names, settings in _arguments(name):
            command.add_argument(*names, **settings)
    return main


def _argument(names: str, help: str, **settings: Any) -> tuple[list[str], dict[str, Any]]:
    return names.split(), {"help": help, **settings}


def _arguments(command: str) -> list[tuple[list[str], dict[str, Any]]]:
    A, b = _argument("A", "the matrix"), _argument("b", "the vector")
    weights = _argument("--weights", "W in the squared length e'We: its diagonal, or the matrix", metavar="W")
    ridge = _argument("--ridge", "add this times |x|^2 to what is minimised", metavar="NUMBER")
    constraints = _argument("--subject-to", "require Cx = d", nargs=2, metavar=("C", "d"))
    symbols = _argument("--symbols", "names such as e or i that are parameters here", metavar="NAMES")
    floats = _argument("--floats", "binary: a decimal stands for the nearest double", choices=("decimal", "binary"))
    files = [
        _argument("--header", "whether a file's first row holds names", action=argparse.BooleanOptionalAction),
        _argument("--sheet", "of a workbook: its name, or its number from 1"),
        _argument("--encoding", "of a text file (default: utf-8)", metavar="NAME"),
        _argument("--skip", "lines at the top of a file to pass over", type=int, metavar="N"),
        _argument("--decimal", "the decimal mark, where a file leaves it open", choices=(".", ","), metavar="MARK"),
    ]
    numbers = [symbols, floats, *files]
    basis = _argument("--basis", 'the functions, such as "1, x, sin(x)"')
    plot = _argument("--plot", "also draw a picture, as .png, .svg or .pdf", metavar="FILE")
    routes = _argument("--method", "the route to the answer", choices=("normal", "inverse", "pinv", "qr", "svd"))
    two_routes = _argument("--method", "the route to the answer", choices=("normal", "inverse"))
    report = _argument("--format", "of the report", choices=("text", "json"), default="text")
    page = [
        _argument("--detail", "how much is shown (default: steps)", choices=("answer", "steps", "full")),
        _argument("--format", "by default, text or what the extension of -o names", choices=FORMATS),
        _argument("-o --output", "write to a .tex, .pdf, .md, .html, .txt or .json file", metavar="FILE"),
        _argument("--digits", "significant digits of decimals (default: 6)", type=int, metavar="N"),
        _argument("--fragment", "LaTeX to paste, without a preamble", action="store_true"),
    ]
    styled = [*page, _argument("--style", "such as brackets=round,solution=star,error=r", metavar="CHOICES")]
    return {
        "solve": [A, b, weights, ridge, constraints, routes, *numbers, plot, *styled],
        "project": [
            b,
            _argument("--onto", "spanning columns, or equations", required=True),
            weights,
            routes,
            *numbers,
            plot,
            *styled,
        ],
        "projector": [
            _argument("A", "spanning columns, or equations"),
            _argument("--dimension", "of the space, if equations leave out its last coordinates", type=int),
            *(weights, *numbers, *styled),
        ],
        "pinv": [A, *numbers, *styled],
        "qr": [A, weights, *numbers, *styled],
        "svd": [A, _argument("--full", "make U and V square", action="store_true"), floats, *files, *styled],
        "fit": [
            _argument("data", "a table: CSV, TSV, text, xlsx, Parquet, or -", nargs="?"),
            _argument("--x", "the predictors: columns of the table, or else values", nargs="+", action="extend"),
            _argument("--y", "the response: a column, a formula such as log(column), or else values"),
            _argument("--degree", "of the polynomial (default: 1); several are compared", type=int, nargs="+"),
            basis,
            _argument("--no-intercept", "leave out the constant", dest="intercept", action="store_false"),
            _argument("--weights", "a column, or else values"),
            _argument("--response", "fit this formula in y, such as log(y)", metavar="FORMULA"),
            _argument("--missing", "further cells that mean that there is no value", nargs="+", metavar="CELL"),
            _argument("--dates", "their order, where a file leaves it open", choices=("ymd", "dmy", "mdy")),
            *(ridge, two_routes, *numbers, plot, *styled),
        ],
        "approximate": [
            _argument("f", "the function"),
            _argument("--on", "the interval; oo is infinity", nargs=2, required=True, metavar=("FROM", "TO")),
            _argument("--degree", "of the polynomial or Fourier sum (default: 1)", type=int),
            _argument("--basis", 'functions such as "1, sin(x)"; or legendre or fourier, with --degree'),
            _argument("--weight", "the weight function in the integral"),
            *(two_routes, symbols, plot, *styled),
        ],
        "check": [
            A,
            _argument("b", "the vector, if the claim is about one", nargs="?"),
            *(_argument(f"--{name}", f"the claimed {name}", metavar="VALUE") for name in CLAIMS),
            *(weights, ridge, constraints, *numbers, report),
        ],
        "audit": [A, b, _argument("x", "the solution that was computed"), *files, report],
        "exercises": [
            _argument("kind", "of problem", choices=("solve", "project", "projector", "fit", "qr", "pinv", "svd")),
            _argument("--count", "how many (default: 5)", type=int, default=5),
            _argument("--seed", "the same seed gives the same sheet", type=int, default=0),
            _argument("--shape", "rows and columns, as 4x2 or 4 2", nargs="+"),
            _argument("--rank", "by default, the largest that leaves an error", type=int),
            _argument("--title", "of the sheet", default="Exercises"),
            _argument("--key", "where the worked key goes (default: beside -o, ending in -key)", metavar="FILE"),
            *(routes, *styled),
        ],
        "sheet": [_argument("file", "the problems"), *page],
        "verify": [_argument("file", "a certificate, as written by -o FILE.json")],
        "completion": [_argument("shell", "your shell", choices=("bash", "zsh", "tcsh"))],
    }[command]
