"""A checked document as JSON: every value, claim and witness."""

import json
from collections.abc import Sequence
from typing import Any

from flint import arb

from exactproj import deferred_sympy as sp
from exactproj.certificates.flat import flattened
from exactproj.certificates.inferred import inferred
from exactproj.certificates.schema import ASSUMPTIONS, FORMAT, NODES, VERSION, checksum, starts_from
from exactproj.errors import InputError
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import BallMat, decimal_expr
from exactproj.exact.field import Number
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.proof.answers import answer_with_function, verdict
from exactproj.proof.gate import Checked
from exactproj.render.source import source
from exactproj.render.writer import Chapter

TAGS = {node.cls: tag for tag, node in NODES.items()}


def certificate(title: str, chapters: Sequence[Chapter]) -> str:
    pages = [chapter.checked for chapter in chapters if chapter.checked]
    if not pages:
        raise InputError("there is no certificate, since nothing here is a problem that was solved")
    problems = [_problem(page) | {"cases": list(map(_problem, page.cases))} for page in pages]
    body = {"problems": problems} if chapters[0].title else problems[0]
    whole = {"format": FORMAT, "version": VERSION, "title": title, **body}
    whole["checksum"] = checksum(whole)
    lines = (f"{json.dumps(key)}: {_spread(value)}" for key, value in whole.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _spread(value: Any) -> str:
    """One line for each item of the top level."""
    if isinstance(value, dict) and value:
        return "{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in value.items()) + "\n}"
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"  {json.dumps(item)}" for item in value) + "\n]"
    return json.dumps(value)


def _problem(checked: Checked) -> dict[str, Any]:
    document, facts = checked.document, checked.document.facts
    found = answer_with_function(facts)
    return {
        "kind": facts.kind,
        "answer": {name: _entries(value) for name, value in found.items()}
        | ({"verdict": verdict(document.blocks)} if facts.kind == "prove" else {})
        | inferred(facts)
        | {"conditions": _encoded(facts.conditions)}
        | ({"is_exact": not facts.in_balls} if facts.kind == "fit" else {}),
        "starts_from": starts_from(facts),
        "symbols": {s.name: [a for a in ASSUMPTIONS if getattr(s, f"is_{a}")] for s in facts.problem.symbols},
        "circular": [source(g) for g in reversed(facts.numbers.generators) if isinstance(g, sp.sin | sp.cos)],
        **_encoded(flattened(facts)._asdict()),
        "steps": _encoded(document.blocks),
        "steps_need": _encoded(document.working),
    }


def _entries(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_entries, value))
    if isinstance(value, arb):
        return source(decimal_expr(value))
    return source(to_expr(value) if isinstance(value, Number) else value)


def _encoded(node: Any) -> Any:
    if isinstance(node, Mat):
        return _matrix(node)
    if sp.made(node):
        return source(node)
    if isinstance(node, tuple | list):
        return list(map(_encoded, node))
    if isinstance(node, dict):
        return {key: _encoded(value) for key, value in node.items()}
    if tag := TAGS.get(type(node)):
        return {"tag": tag, **dict(zip(NODES[tag].fields, map(_encoded, vars(node).values()), strict=True))}
    return node


def _matrix(M: Mat) -> Any:
    if isinstance(M, DiagonalMat):
        return {"diagonal": _entries(M.weights.entries())}
    if not M.m * M.n:
        return {"empty": list(M.shape)}
    if isinstance(M, BallMat):
        entries = [[str(x.mid().fmpq()), str(x.rad().fmpq())] for x in M.entries()]
    else:
        entries = _entries(M.entries() if M.shape != (1, 1) else [M.written(0, 0)])
    rows = [entries[i * M.n : (i + 1) * M.n] for i in range(M.m)]
    return {"balls": rows} if isinstance(M, BallMat) else rows
