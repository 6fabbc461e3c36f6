"""One function a command. Each returns an exit status, or whether its claims were true, or None if it judges none."""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

import exactproj as ep
from exactproj.cli import inputs, outputs
from exactproj.cli.arguments import AUDIT_INPUTS, JUDGING, MARK_INPUTS, check_inputs, parser, telling_inputs
from exactproj.cli.status import Status
from exactproj.errors import InputError, counted
from exactproj.publishing import files
from exactproj.topics import TOPICS


def execute(arguments: Namespace) -> int:
    if hasattr(arguments, "output"):
        if arguments.output in ("/dev/stdout", "/dev/fd/1"):
            arguments.output = "-"
        if arguments.command != "mark":
            outputs.form(arguments, arguments.output)
            outputs.form(arguments, getattr(arguments, "key", None))
        outputs.protect_inputs(arguments)
    if getattr(arguments, "plot", None):
        outputs.picture_kind(arguments.plot)
    outcome = SPECIAL.get(arguments.command, _derive)(arguments)
    return outcome if isinstance(outcome, Status) else Status.FALSE_CLAIM if outcome is False else Status.DONE


def _telling(arguments: Namespace) -> dict[str, Any]:
    topic = TOPICS.get(arguments.command)
    told = inputs.keywords(arguments, telling_inputs(topic)) if topic else {}
    if "at" in told:
        from exactproj.reading.predictions import CommandWords

        told["at"] = CommandWords(told["at"])
    method, style = getattr(arguments, "method", None), outputs.style(arguments)
    return told | {"method": method, "detail": arguments.detail or "steps", "style": style}


def _derive(arguments: Namespace) -> bool:
    topic = TOPICS[arguments.command]
    return _tell(topic.function(**inputs.keywords(arguments, topic.inputs)), arguments)


def _tell(result: Any, arguments: Namespace) -> bool:
    if arguments.check:
        if arguments.output not in (None, "-") or getattr(arguments, "plot", None):
            raise InputError("--check prints a verdict in place of the page: leave out -o and --plot")
        return outputs.report(
            ep.check(result, **inputs.claims(arguments.check), **inputs.keywords(arguments, JUDGING)), arguments
        )
    path = getattr(arguments, "plot", None)
    derivation = result.derivation(**_telling(arguments), plot=outputs.plot_in_page(arguments))
    if path:
        files.write(path, result.picture(outputs.picture_kind(path), derivation.style))
    outputs.deliver(derivation, arguments, arguments.output)
    return True


def _fit(arguments: Namespace) -> bool:
    keywords = inputs.keywords(arguments, TOPICS["fit"].inputs)
    if arguments.data is None:  # then x, y, weights and sigma are values, and not names of columns
        if arguments.y is None and arguments.points is None:
            raise InputError("fit needs a table, --points, or values in --y")
        x = arguments.x and (arguments.x[0] if len(arguments.x) == 1 else inputs.as_rows(arguments.x))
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
    from exactproj.problems.fitting.degrees import compared, picture

    if arguments.data == "-":
        raise InputError("several degrees read the table several times, so it must be a file")
    fits = [ep.fit(**keywords, degree=degree) for degree in degrees]
    derivation = compared(fits, outputs.plot_in_page(arguments), **_telling(arguments))
    if arguments.plot:
        files.write(arguments.plot, picture(fits, outputs.picture_kind(arguments.plot)))
    outputs.deliver(derivation, arguments, arguments.output)
    return True


def _prove(arguments: Namespace) -> Status:
    result = ep.prove(arguments.claim, given=arguments.given)
    outputs.deliver(
        result.derivation(arguments.detail or "steps", outputs.style(arguments)), arguments, arguments.output
    )
    return {"proved": Status.DONE, "refuted": Status.FALSE_CLAIM, "undecided": Status.UNDECIDED}[result.verdict]


def _check(arguments: Namespace) -> bool:
    return outputs.report(ep.check(**inputs.keywords(arguments, check_inputs())), arguments)


def _audit(arguments: Namespace) -> bool:
    if arguments.x is not None:
        report = ep.audit(**inputs.keywords(arguments, AUDIT_INPUTS))
        outputs.say(
            json.dumps({"answer": outputs.audit_as_json(report)}, indent=2)
            if arguments.format == "json"
            else str(report)
        )
        return report.is_stable
    from exactproj.numerics import folders

    if not Path(arguments.A).is_dir():
        raise InputError("audit takes A, b and x; or the folder of a test set, and the folder of its results")
    results = folders.judged(
        Path(arguments.A),
        Path(arguments.b),
        **inputs.keywords(arguments, [given for given in AUDIT_INPUTS if not given.positional]),
    )
    answer = {
        "answer": {name: outputs.audit_as_json(report) for name, report in results.reports.items()},
        "unreadable": results.unreadable,
        "missing": results.missing,
    }
    outputs.say(json.dumps(answer, indent=2) if arguments.format == "json" else str(results))
    return results.is_stable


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
    outputs.deliver_with_key(problems.questions(arguments.title, key.style), key, arguments)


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
    outputs.deliver_with_key(questions, key, arguments)


def _mark(arguments: Namespace) -> None:
    marks = ep.mark(arguments.file, arguments.answers, **inputs.keywords(arguments, MARK_INPUTS))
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
