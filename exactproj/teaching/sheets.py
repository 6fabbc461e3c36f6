"""`sheet`: a TOML file of problems, as one document of numbered worked solutions."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from exactproj.errors import InputError, located, quoted
from exactproj.isolation import isolated
from exactproj.problems.fitting.degrees import compared
from exactproj.problems.proving import prove
from exactproj.problems.result import styled
from exactproj.problems.theory import theory
from exactproj.publishing import files
from exactproj.publishing.derivation import Derivation, joined
from exactproj.render.style import Style
from exactproj.render.writer import Chapter
from exactproj.teaching import problem_files
from exactproj.teaching.problem_files import WORDS, authored, require_keys
from exactproj.topics import TOPICS

TELLING = {"method": str, "detail": str, "plot": bool, "proofs": bool, "ask": object}


@isolated
def sheet(
    path: files.PathLike, *, detail: str | None = None, digits: int | None = None, proofs: bool | None = None
) -> Derivation:
    """docs/instructors.md gives the format. `detail` and `proofs` override those of every problem."""
    file, parts = problem_files.load(path, "Worked solutions", {}), []
    overriding = {key: value for key, value in {"detail": detail, "proofs": proofs}.items() if value is not None}
    for number, problem in enumerate(file.problems, 1):
        with located(f"{path}: problem {number}"):
            worked = _worked(problem, Path(path).parent, overriding)
            chapters = worked.chapters
            chapters[0] = replace(chapters[0], statement=authored(problem, "statement"))
            chapters[-1] = replace(chapters[-1], remark=authored(problem, "remark"))
        heading = f"Problem {number}. {problem.get('title', worked.title)}".removesuffix(". ")
        parts += [
            (f"{heading}: {part.chapters[0].title}" if part.chapters[0].title else heading, part)
            for part in worked.parts()
        ]
    whole = joined(file.title, parts, styled(file.style, digits))
    whole.sources.append(Path(path).absolute())
    return whole


def _worked(problem: dict[str, Any], folder: Path, overriding: dict[str, Any]) -> Derivation:
    kind, kinds = problem.get("kind", "solve"), (*TOPICS, "prove", "theory", "text")
    if not isinstance(kind, str) or kind not in kinds:
        raise InputError(f"kind: expected one of {', '.join(kinds)}, not {quoted(kind)}")
    if kind == "text":
        require_keys(problem, WORDS)
        if not problem.get("statement", "").strip():
            raise InputError("text needs a statement")
        return Derivation("", [Chapter(None)], Style())
    if kind == "prove":
        require_keys(problem, WORDS | {"claim": str, "given": object, "detail": str})
        if "claim" not in problem:
            raise InputError("prove needs a claim")
        return prove(problem["claim"], problem.get("given", ())).derivation(
            (problem | overriding).get("detail", "steps")
        )
    if kind == "theory":
        require_keys(problem, WORDS | TELLING)
        return theory()
    topic = TOPICS[kind]
    keys = TELLING | {given.name: object for given in topic.telling}
    arguments = problem_files.arguments(topic, problem, folder, keys)
    telling = {key: problem[key] for key in keys if key in problem} | overriding
    if kind == "fit" and isinstance(problem.get("degree"), list):
        return compared([topic.function(**arguments | {"degree": degree}) for degree in problem["degree"]], **telling)
    worked: Derivation = topic.function(**arguments).derivation(**telling)
    return worked
