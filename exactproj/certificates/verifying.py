"""A saved certificate, checked again from its text alone."""

import json
from collections.abc import Iterator
from typing import Any, Self

import sympy as sp
from flint import arb, ctx

from exactproj.certificates import inferred, version1
from exactproj.certificates.decoding import Decoder
from exactproj.certificates.schema import FORMAT, VERSION, checksum, starts_from
from exactproj.errors import VerificationError, counted
from exactproj.exact.enclosed import GUARD, PRECISIONS, decimal_expr
from exactproj.exact.roots import root
from exactproj.exact.surds import Surd
from exactproj.proof.answers import answer_with_function, verdict
from exactproj.proof.document import Document
from exactproj.proof.gate import Checked
from exactproj.reading.literals import plain_number
from exactproj.render.source import source
from exactproj.symbolic.convert import to_number

ENVELOPE = {"format", "version", "title", "checksum"}
PROBLEM = set("kind answer starts_from symbols circular values formulas ranks steps steps_need".split())
MALFORMED = (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError, AssertionError)


class Verified(int):
    """The number of claims that hold. `unvouched` lists what the file shows or assumes without proof."""

    unvouched: tuple[str, ...]

    def __new__(cls, claims: int, unvouched: tuple[str, ...] = ()) -> Self:
        self = super().__new__(cls, claims)
        self.unvouched = unvouched
        return self


def verified(text: str) -> Verified:
    try:
        whole = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(whole, dict) or whole.get("format") != FORMAT:
            raise VerificationError("this is not an exactproj certificate")
        if whole["version"] not in (1, VERSION):
            raise VerificationError(
                f"its format version is {whole['version']!r}, and this release reads 1 to {VERSION}"
            )
        body = {key: value for key, value in whole.items() if key not in ENVELOPE}
        problems = body["problems"] if body.keys() == {"problems"} and body["problems"] else [body]
        with ctx.workprec(PRECISIONS[-1] + GUARD):
            checked = [_with_cases(problem, whole["version"]) for problem in problems]
        if whole["checksum"] != checksum(whole):
            raise VerificationError("the claims hold, but the file has been changed since it was written")
    except MALFORMED as error:
        raise VerificationError(f"the certificate is damaged: {type(error).__name__}: {error}") from None
    pages = [page for problem in checked for page in (problem, *problem.cases)]
    unvouched = dict.fromkeys(what for page in pages for what in _unvouched(page))
    return Verified(sum(page.claims for page in pages), tuple(unvouched))


def _with_cases(problem: dict[str, Any], version: int) -> Checked:
    if "at" in problem["formulas"]:
        raise VerificationError("the problem itself is marked as an exceptional case")
    cases = tuple(_checked(case, version) for case in problem["cases"])
    return _checked({key: value for key, value in problem.items() if key != "cases"}, version, cases)


def _checked(problem: dict[str, Any], version: int, cases: tuple[Checked, ...] = ()) -> Checked:
    decoder = Decoder(version1.upgraded(problem) if version == 1 else problem)
    if decoder.problem.keys() != PROBLEM:
        raise VerificationError(
            f"the certificate has no place for {min(decoder.problem.keys() ^ PROBLEM)}, or lacks it"
        )
    document = decoder.document(version1.add_witnesses if version == 1 else None)
    checked = Checked(version1.completed(document, problem) if version == 1 else document, cases)
    if version > 1 and problem["starts_from"] != starts_from(document.facts):
        raise VerificationError("the certificate does not start from what it says")
    _require_answer(decoder, document)
    return checked


def _require_answer(decoder: Decoder, document: Document) -> None:
    """The `answer` is what people read, so it must be the values that were checked."""
    facts = document.facts
    stated, found = dict(decoder.problem["answer"]), answer_with_function(facts)
    del stated["conditions"]
    if facts.kind == "prove" and stated.pop("verdict") != verdict(document.blocks):
        raise VerificationError("the verdict is not the one that was checked")
    tests = {key: stated.pop(key) for key in inferred.KEYS if key in stated}
    if tests and tests != inferred.inferred(facts):
        raise VerificationError("the p-values and intervals of the answer are not those of its statistics")
    is_exact = not facts.in_balls
    if (facts.kind == "fit" and stated.pop("is_exact") is not is_exact) or stated.keys() != found.keys():
        raise VerificationError("the answer does not list the values that were checked")
    for name, value in found.items():
        if not _agrees(decoder, stated[name], value):
            raise VerificationError(f"the answer's {name} is not the value that was checked")


def _agrees(decoder: Decoder, stated: Any, value: Any) -> bool:
    if isinstance(value, list):
        is_as_long = isinstance(stated, list) and len(stated) == len(value)
        return is_as_long and all(_agrees(decoder, *pair) for pair in zip(stated, value))
    if value is sp.nan or value is sp.oo:
        return bool(stated == str(value))
    if isinstance(value, sp.Basic):
        gap = decoder.expression(stated) - decoder.expression(source(value))
        return gap == 0 or sp.expand(gap) == 0 or not to_number(decoder.field, gap)
    if isinstance(value, arb):
        return bool(plain_number(stated) == plain_number(str(decimal_expr(value))))
    if isinstance(value, Surd):
        value = value.coefficient * root(decoder.field, value.radicand)
    return not decoder.number(stated) - value


def _unvouched(page: Checked) -> Iterator[str]:
    facts = page.document.facts
    if facts.kind == "fit" and not facts.problem.points:
        start = "design matrix" if facts.problem.A else "Gram matrix"
        yield f"that the {start} of the fit comes from its data and basis, since the file lacks the data"
    yield from page.unproved
    if assurances := list(page.integrals.values()):
        counts = f"{assurances.count('enclosed')} enclosed, {assurances.count('sampled')} only sampled"
        yield f"{counted(len(assurances), 'integral')}, beyond agreement with quadrature ({counts})"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of a repeated key, a person would read the first value and the checker the last."""
    if len(found := dict(pairs)) < len(pairs):
        raise VerificationError("the certificate has a key twice")
    return found
