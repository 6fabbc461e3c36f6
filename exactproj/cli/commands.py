"""One function a command. Each returns whether every claim that it met was true."""

import json
import re
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import exactproj as ep
from exactproj.cli import inputs, outputs
from exactproj.cli.arguments import AUDIT_INPUTS, check_inputs, parser
from exactproj.errors import InputError, counted
from exactproj.publishing import files
from exactproj.topics import TOPICS
from exactproj.topics.records import Form, Input


def execute(arguments: Namespace) -> bool:
    if hasattr(arguments, "output"):
        if arguments.output in ("/dev/stdout", "/dev/fd/1"):
            arguments.output = "-"
        outputs.form(arguments)
        _protect_inputs(arguments)
    if getattr(arguments, "plot", None):
        outputs.picture_kind(arguments.plot)
    return SPECIAL.get(arguments.command, _derive)(arguments) is not False


def _keywords(arguments: Namespace, declared: Sequence[Input]) -> dict[str, Any]:
    """Those of the inputs that were given, as the library takes them."""
    values = {given: value for given in declared if (value := getattr(arguments, given.name)) is not None}
    if list(values.values()).count("-") > 1:
        raise InputError("only one argument can be read from standard input")
    return {given.name: _opened(given, value) for given, value in values.items()}


def _opened(given: Input, value: Any) -> Any:
    """A word that names a file, or standard input, becomes that file."""
    if given.form in (Form.VECTOR, Form.MATRIX):
        return tuple(map(inputs.matrix, value)) if given.arity else inputs.matrix(value)
    return inputs.table(value) if given.form is Form.TABLE else value


def _telling(arguments: Namespace) -> dict[str, Any]:
    return {
        "method": getattr(arguments, "method", None),
        "detail": arguments.detail or "steps",
        "style": outputs.style(arguments),
    }


def _derive(arguments: Namespace) -> None:
    topic = TOPICS[arguments.command]
    _tell(topic.function(**_keywords(arguments, topic.inputs)), arguments)


def _tell(result: Any, arguments: Namespace) -> None:
    path = getattr(arguments, "plot", None)
    derivation = result.derivation(**_telling(arguments), plot=_is_inside(arguments))
    if path:
        files.write(path, result.picture(outputs.picture_kind(path)))
    outputs.deliver(derivation, arguments, arguments.output)


def _is_inside(arguments: Namespace) -> bool | None:
    return True if getattr(arguments, "plot", None) and outputs.form(arguments).holds_figures else None


def _fit(arguments: Namespace) -> None:
    keywords = _keywords(arguments, TOPICS["fit"].inputs)
    if arguments.data is None:  # then x, y and weights are values, and not names of columns
        if arguments.y is None:
            raise InputError("fit needs a table, or values in --y")
        x = arguments.x and inputs.matrix(arguments.x[0] if len(arguments.x) == 1 else _as_rows(arguments.x))
        keywords |= {"x": x, "y": inputs.matrix(arguments.y), "weights": inputs.matrix(arguments.weights)}
    degrees = keywords.pop("degree", [None])
    if len(degrees) == 1:
        _tell(ep.fit(**keywords, degree=degrees[0]), arguments)
        return
    from exactproj.problems.fitting import comparison

    if arguments.data == "-":
        raise InputError("several degrees read the table several times, so it must be a file")
    fits = [ep.fit(**keywords, degree=degree) for degree in degrees]
    derivation = comparison.compared(fits, _is_inside(arguments), **_telling(arguments))
    if arguments.plot:
        files.write(arguments.plot, comparison.picture(fits, outputs.picture_kind(arguments.plot)))
    outputs.deliver(derivation, arguments, arguments.output)


def _as_rows(words: list[str]) -> str:
    """--x 1 2 3 is one predictor, and --x "1 2 3" "0 1 0" is two."""
    return "[" + "; ".join(words) + "]" + ("^T" if any(re.search(r"\S[ ,]+\S", word) for word in words) else "")


def _check(arguments: Namespace) -> bool:
    verdict = ep.check(**_keywords(arguments, check_inputs()))
    outputs.say(json.dumps({"answer": vars(verdict)}, indent=2) if arguments.format == "json" else str(verdict))
    return verdict.correct


def _audit(arguments: Namespace) -> None:
    from exactproj.render.source import source

    report = ep.audit(**_keywords(arguments, AUDIT_INPUTS))
    answer = {
        "digits": [f"{digits:.2f}" for digits in report.digits],
        "x_hat": list(map(source, report.x_hat)),
        "condition_number": str(report.condition_number),
        "cause": report.cause,
    }
    outputs.say(json.dumps({"answer": answer}, indent=2) if arguments.format == "json" else str(report))


def _exercises(arguments: Namespace) -> None:
    size = re.fullmatch(r"([0-9]{1,9})[x×, ]+([0-9]{1,9})", " ".join(arguments.shape or []).lower())
    if arguments.shape and not size:
        raise InputError("--shape: expected rows and columns, as 4x2")
    shape = (int(size[1]), int(size[2])) if size else None
    problems = ep.exercises(
        arguments.kind, count=arguments.count, seed=arguments.seed, shape=shape, rank=arguments.rank
    )
    key, path = problems.key(arguments.title, **_telling(arguments)), arguments.output
    beside = str(Path(path).with_name(f"{Path(path).stem}-key{Path(path).suffix}")) if path and path != "-" else None
    if path or outputs.form(arguments).name in ("text", "markdown") or arguments.key:
        outputs.deliver(problems.questions(arguments.title, key.style), arguments, path)
    outputs.deliver(key, arguments, arguments.key or beside)


def _sheet(arguments: Namespace) -> None:
    inputs.prepare_tables()
    outputs.deliver(
        ep.sheet(arguments.file, detail=arguments.detail, digits=arguments.digits), arguments, arguments.output
    )


def _verify(arguments: Namespace) -> None:
    claims = ep.verify(arguments.file)
    print(f"verified: the answer's defining properties and {counted(claims, 'claim')} hold")
    for what in claims.unvouched:
        outputs.say(f"not vouched for: {what}")


def _completion(arguments: Namespace) -> None:
    import shtab

    print(shtab.complete(parser(), arguments.shell))


def _protect_inputs(arguments: Namespace) -> None:
    """Any word of the command may name a file that it reads, and standard input may be one."""
    options = dict(vars(arguments))
    targets = [path.strip() for name in ("output", "plot", "key") if (path := options.pop(name, None)) and path != "-"]
    values = [word for value in options.values() for word in (value if isinstance(value, list) else [value])]
    words = [word.strip() for word in values if isinstance(word, str)]
    files.require_apart(targets, ["/dev/stdin" if word == "-" else word for word in words])


SPECIAL = {
    "fit": _fit,
    "check": _check,
    "audit": _audit,
    "exercises": _exercises,
    "sheet": _sheet,
    "verify": _verify,
    "completion": _completion,
}
