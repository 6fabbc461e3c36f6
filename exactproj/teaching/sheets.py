"""`sheet`: a TOML file of problems, as one document of numbered worked solutions."""

import inspect
import re
import tomllib
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.isolation import isolated
from exactproj.problems.fitting.comparison import compared
from exactproj.problems.result import styled
from exactproj.problems.theory import theory
from exactproj.publishing import files
from exactproj.publishing.derivation import Derivation, joined
from exactproj.reading.tokens import require_backslashes
from exactproj.render.style import Style
from exactproj.topics import TOPICS
from exactproj.topics.options import FILES
from exactproj.topics.records import Form, Topic

VERSION = 1
STRICT: dict[Form, type] = {Form.TABLE: str, Form.FLAG: bool}  # any other value is judged by the function that takes it
TELLING = {"kind": str, "title": str, "method": str, "detail": str, "plot": bool, "proofs": bool}


@isolated
def sheet(path: files.PathLike, *, detail: str | None = None, digits: int | None = None) -> Derivation:
    """docs/instructors.md gives the format. `detail` overrides that of every problem."""
    text = files.read_text(path)
    with located(str(path)):
        try:
            content = tomllib.loads(text, parse_float=Decimal)  # so that 0.1 is one tenth
        except (ValueError, RecursionError, ArithmeticError) as error:
            raise InputError(f"it is not valid TOML: {error}") from None
        _require_backslashes(text, content)
        _require_keys(content, {"version": int, "title": str, "style": dict, "problem": list})
        if content.get("version") != VERSION:
            raise InputError(f"it needs the line `version = {VERSION}`, the only format that this release reads")
        if not content.get("problem"):
            raise InputError("it has no [[problem]]")
        limits.require(len(content["problem"]), limits.EXERCISES, "the number of problems")
        with located("style"):
            _require_keys(content.get("style", {}), dict.fromkeys(inspect.signature(Style).parameters, object))
        style, parts = styled(Style(**content.get("style", {})), digits), []
        for number, problem in enumerate(content["problem"], 1):
            with located(f"problem {number}"):
                if isinstance(problem, dict) and problem.get("floats") == "binary":
                    problem = tomllib.loads(text)["problem"][number - 1]  # with its decimals as floats
                worked = _worked(problem, Path(path).parent, detail)
            heading = f"Problem {number}. {problem.get('title', worked.title)}"
            parts += [
                (f"{heading}: {part.chapters[0].title}" if part.chapters[0].title else heading, part)
                for part in worked.parts()
            ]
    whole = joined(unicodedata.normalize("NFC", content.get("title", "Worked solutions")), parts, style)
    whole.sources.append(Path(path).absolute())
    return whole


def _worked(problem: Any, folder: Path, detail: str | None) -> Derivation:
    if not isinstance(problem, dict):
        raise InputError("expected a table that starts with [[problem]]")
    kind = problem.get("kind", "solve")
    if not isinstance(kind, str) or kind not in (*TOPICS, "theory"):
        raise InputError(f"kind: expected one of {', '.join([*TOPICS, 'theory'])}, not {quoted(kind)}")
    if kind == "theory":
        _require_keys(problem, TELLING)
        return theory()
    topic = TOPICS[kind]
    arguments = _arguments(topic, problem, folder)
    telling = {key: problem[key] for key in ("method", "detail", "plot", "proofs") if key in problem}
    telling |= {"detail": detail} if detail else {}
    if kind == "fit" and isinstance(problem.get("degree"), list):
        return compared([topic.function(**arguments | {"degree": degree}) for degree in problem["degree"]], **telling)
    worked: Derivation = topic.function(**arguments).derivation(**telling)
    return worked


def _arguments(topic: Topic, problem: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Only a table can be a file here, so only a topic that takes one has the options for files."""
    has_table = any(given.form is Form.TABLE for given in topic.inputs)
    forms = {given.name: given.form for given in topic.inputs if has_table or given not in FILES}
    _require_keys(problem, TELLING | {name: STRICT.get(form, object) for name, form in forms.items()})
    if missing := [given.name for given in topic.inputs if given.required and given.name not in problem]:
        raise InputError(f"{topic.name} needs {' and '.join(missing)}")
    return {
        key: folder / value if forms[key] is Form.TABLE else value for key, value in problem.items() if key in forms
    }


def _require_backslashes(text: str, node: Any) -> None:
    """In any string of the file, titles too. A new line is suspect only where the file has \\nu."""
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _require_backslashes(text, child)
    elif isinstance(node, str):
        require_backslashes(node)
        if re.search(r"\nu\b", node) and re.search(r"(?<!\\)\\nu\b", text):
            raise InputError("\\nu could be the letter, or a new line and u: put the text in 'single quotes'")


def _require_keys(table: dict[str, Any], known: dict[str, type]) -> None:
    words = {
        int: "a whole number",
        str: "text in quotes",
        bool: "true or false",
        dict: "a table",
        list: "a list of tables",
    }
    for key, value in table.items():
        if key not in known:
            raise InputError(f"unknown key {quoted(key)}; the keys are {', '.join(known)}")
        if not isinstance(value, known[key]):
            raise InputError(f"{key}: expected {words[known[key]]}")
