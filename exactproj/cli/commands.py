"""One function a command. Each returns whether every claim that it met was true, or else an exit status."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import exactproj as ep
from exactproj.cli import inputs, outputs
from exactproj.cli.arguments import AUDIT_INPUTS, JUDGING, MARK_INPUTS, check_inputs, parser, telling_inputs
from exactproj.cli.status import Status
from exactproj.errors import InputError, counted
from exactproj.publishing import files
from exactproj.topics import TOPICS
from exactproj.topics.records import Form, Input


def execute(arguments: Namespace) -> int:
    if hasattr(arguments, "output"):
        if arguments.output in ("/dev/stdout", "/dev/fd/1"):
            arguments.output = "-"
        if arguments.command != "mark":
            outputs.form(arguments)
        _protect_inputs(arguments)
    if getattr(arguments, "plot", None):
        outputs.picture_kind(arguments.plot)
    outcome = SPECIAL.get(arguments.command, _derive)(arguments)
    return outcome if isinstance(outcome, Status) else Status.FALSE_CLAIM if outcome is False else Status.DONE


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
    topic = TOPICS.get(arguments.command)
    told = _keywords(arguments, telling_inputs(topic)) if topic else {}
    if "at" in told:  # --at 1 2 is two values, and --at "1 2" "3 4" is two points of two predictors
        rows = [re.split(r"[\s,]+", word.strip(" ()")) for word in told["at"]]
        if not any("=" in word for word in told["at"]):  # which gives a point by the names of its columns
            told["at"] = rows[0] if len(rows) == 1 else [row[0] for row in rows] if max(map(len, rows)) == 1 else rows
    method, style = getattr(arguments, "method", None), outputs.style(arguments)
    return told | {"method": method, "detail": arguments.detail or "steps", "style": style}


def _derive(arguments: Namespace) -> bool:
    topic = TOPICS[arguments.command]
    return _tell(topic.function(**_keywords(arguments, topic.inputs)), arguments)


def _tell(result: Any, arguments: Namespace) -> bool:
    if arguments.check:
        return _report(ep.check(result, **_claims(arguments.check), **_keywords(arguments, JUDGING)), arguments)
    path = getattr(arguments, "plot", None)
    derivation = result.derivation(**_telling(arguments), plot=_is_inside(arguments))
    if path:
        files.write(path, result.picture(outputs.picture_kind(path), derivation.style))
    outputs.deliver(derivation, arguments, arguments.output)
    return True


def _claims(words: list[str]) -> dict[str, Any]:
    pairs = [word.partition("=")[::2] for word in words]
    if not all(value for _, value in pairs):
        raise InputError('--check: expected a name and a value, as in x_hat="2/3 1"')
    return {name.strip().replace("-", "_"): inputs.matrix(value) for name, value in pairs}


def _report(verdict: Any, arguments: Namespace) -> bool:
    outputs.say(json.dumps({"answer": vars(verdict)}, indent=2) if arguments.format == "json" else str(verdict))
    return bool(verdict)


def _is_inside(arguments: Namespace) -> bool | None:
    return True if getattr(arguments, "plot", None) and outputs.form(arguments).holds_figures else None


def _fit(arguments: Namespace) -> bool:
    keywords = _keywords(arguments, TOPICS["fit"].inputs)
    if arguments.data is None:  # then x, y, weights and sigma are values, and not names of columns
        if arguments.y is None and arguments.points is None:
            raise InputError("fit needs a table, --points, or values in --y")
        x = arguments.x and (arguments.x[0] if len(arguments.x) == 1 else _as_rows(arguments.x))
        values = {"x": x, "y": arguments.y, "weights": arguments.weights, "sigma": arguments.sigma}
        keywords |= {name: inputs.matrix(value) for name, value in values.items()}
    degrees = keywords.pop("degree", [None])
    if len(degrees) == 1:
        result = ep.fit(**keywords, degree=degrees[0])
        if path := arguments.diagnostics:
            files.write(path, result.picture(outputs.picture_kind(path), diagnostics=True))
        return _tell(result, arguments)
    if arguments.check or arguments.diagnostics:
        raise InputError("--check and --diagnostics take one degree")
    from exactproj.problems.fitting import comparison

    if arguments.data == "-":
        raise InputError("several degrees read the table several times, so it must be a file")
    fits = [ep.fit(**keywords, degree=degree) for degree in degrees]
    derivation = comparison.compared(fits, _is_inside(arguments), **_telling(arguments))
    if arguments.plot:
        files.write(arguments.plot, comparison.picture(fits, outputs.picture_kind(arguments.plot)))
    outputs.deliver(derivation, arguments, arguments.output)
    return True


def _as_rows(words: list[str]) -> str:
    """--x 1 2 3 is one predictor, and --x "1 2 3" "0 1 0" is two."""
    return "[" + "; ".join(words) + "]" + ("^T" if any(re.search(r"\S[ ,]+\S", word) for word in words) else "")


def _prove(arguments: Namespace) -> Status:
    result = ep.prove(arguments.claim, given=arguments.given)
    outputs.deliver(
        result.derivation(arguments.detail or "steps", outputs.style(arguments)), arguments, arguments.output
    )
    return {"proved": Status.DONE, "refuted": Status.FALSE_CLAIM, "undecided": Status.UNDECIDED}[result.verdict]


def _check(arguments: Namespace) -> bool:
    return _report(ep.check(**_keywords(arguments, check_inputs())), arguments)


def _audit(arguments: Namespace) -> bool:
    if arguments.x is not None:
        report = ep.audit(**_keywords(arguments, AUDIT_INPUTS))
        outputs.say(json.dumps({"answer": _findings(report)}, indent=2) if arguments.format == "json" else str(report))
        return report.is_stable
    from exactproj.numerics import folders

    if not Path(arguments.A).is_dir():
        raise InputError("audit takes A, b and x; or the folder of a test set, and the folder of its results")
    results = folders.judged(Path(arguments.A), Path(arguments.b), **_keywords(arguments, AUDIT_INPUTS[3:]))
    answer = {
        "answer": {name: _findings(report) for name, report in results.reports.items()},
        "unreadable": results.unreadable,
        "missing": results.missing,
    }
    outputs.say(json.dumps(answer, indent=2) if arguments.format == "json" else str(results))
    return results.is_stable


def _findings(report: Any) -> dict[str, Any]:
    from exactproj.render.source import source

    numbers = ("backward_error", "tolerance", "forward_error", "allowed_error")
    return {
        "is_stable": report.is_stable,
        **{name: f"{getattr(report, name):.3g}" for name in numbers},
        "digits": [f"{digits:.2f}" for digits in report.digits],
        "x_hat": list(map(source, report.x_hat)),
        "condition_number": str(report.condition_number),
        "cause": report.cause,
    }


def _testset(arguments: Namespace) -> None:
    from exactproj.numerics import folders

    precisions = (arguments.precision,) if arguments.precision else ("double", "single")
    count = folders.write(Path(arguments.folder), arguments.seed, precisions)
    print(f"wrote {count} problems to {arguments.folder}", file=sys.stderr)


def _exercises(arguments: Namespace) -> None:
    shape = " ".join(arguments.shape) if arguments.shape else None
    problems = ep.exercises(
        arguments.kind, count=arguments.count, seed=arguments.seed, shape=shape, rank=arguments.rank
    )
    key = problems.key(arguments.title, **_telling(arguments))
    _deliver_with_key(problems.questions(arguments.title, key.style), key, arguments)


def _quiz(arguments: Namespace) -> None:
    from exactproj.problems.result import styled
    from exactproj.teaching.marking import blank_table, save_csv

    quiz = ep.quiz(arguments.file, versions=arguments.versions)
    quiz.style = styled(quiz.style, arguments.digits)
    questions, key = quiz.questions(), quiz.key(arguments.detail or "steps")
    if arguments.table:
        if Path(arguments.table).exists():
            raise InputError(f"--table: {arguments.table} exists, and may hold answers: name a new file")
        save_csv(arguments.table, blank_table(quiz), key.sources)
    _deliver_with_key(questions, key, arguments)


def _deliver_with_key(questions: Any, key: Any, arguments: Namespace) -> None:
    path = arguments.output
    beside = str(Path(path).with_name(f"{Path(path).stem}-key{Path(path).suffix}")) if path and path != "-" else None
    if path or outputs.form(arguments).name in ("text", "markdown") or arguments.key:
        outputs.deliver(questions, arguments, path)
    outputs.deliver(key, arguments, arguments.key or beside)


def _mark(arguments: Namespace) -> None:
    marks = ep.mark(arguments.file, arguments.answers, **_keywords(arguments, MARK_INPUTS))
    if arguments.output and arguments.output != "-":
        marks.save(arguments.output.strip())
        print(f"wrote {arguments.output.strip()}", file=sys.stderr)
    else:
        outputs.say(marks.csv().replace("\r\n", "\n"), end="")
    doubtful = sum(bool(script.review) for script in marks)
    review = f"; {doubtful} with an answer that could not be read, as the column “review” says" if doubtful else ""
    print(f"marked {counted(len(marks), 'student')}{review}", file=sys.stderr)


def _sheet(arguments: Namespace) -> None:
    inputs.prepare_tables()
    outputs.deliver(
        ep.sheet(arguments.file, detail=arguments.detail, digits=arguments.digits, proofs=arguments.proofs),
        arguments,
        arguments.output,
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
    targets = [
        path.strip()
        for name in ("output", "plot", "diagnostics", "key", "table")
        if (path := options.pop(name, None)) and path != "-"
    ]
    values = [word for value in options.values() for word in (value if isinstance(value, list) else [value])]
    words = [part.strip() for word in values if isinstance(word, str) for part in (word, word.partition("=")[2])]
    files.require_apart(targets, ["/dev/stdin" if word == "-" else word for word in words])


SPECIAL = {
    "fit": _fit,
    "prove": _prove,
    "check": _check,
    "audit": _audit,
    "testset": _testset,
    "exercises": _exercises,
    "sheet": _sheet,
    "quiz": _quiz,
    "mark": _mark,
    "verify": _verify,
    "completion": _completion,
}
