"""The TOML files of sheets and quizzes: their keys, their style, and the problem that each table poses."""

import inspect
import re
import tomllib
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.publishing import files
from exactproj.reading.authored import Prose, prose
from exactproj.reading.tokens import require_backslashes
from exactproj.render.style import Style
from exactproj.topics.options import FILES
from exactproj.topics.records import Form, Topic

VERSION = 1
STRICT: dict[Form, type] = {Form.TABLE: str, Form.FLAG: bool}  # any other value is judged by the function that takes it
WORDS: dict[str, type] = {"kind": str, "title": str, "statement": str, "remark": str}


class ProblemFile(NamedTuple):
    title: str
    style: Style
    problems: list[dict[str, Any]]
    settings: dict[str, Any]  # the further keys at its top


def load(path: files.PathLike, title: str, settings: dict[str, type]) -> ProblemFile:
    """`title` stands where the file has none."""
    text = files.read_text(path)
    with located(str(path)):
        try:
            content = tomllib.loads(text, parse_float=Decimal)  # so that 0.1 is one tenth
        except (ValueError, RecursionError, ArithmeticError) as error:
            advice = "; put text with backslashes in 'single quotes'" if "\\" in str(error) else ""
            raise InputError(f"it is not valid TOML: {error}{advice}") from None
        _require_backslashes(text, content)
        require_keys(content, {"version": int, "title": str, "style": dict, "problem": list} | settings)
        if content.get("version") != VERSION:
            raise InputError(f"it needs the line `version = {VERSION}`, the only format that this release reads")
        if not (problems := content.get("problem")):
            raise InputError("it has no [[problem]]")
        limits.require(len(problems), limits.EXERCISES, "the number of problems")
        for k, problem in enumerate(problems):
            if not isinstance(problem, dict):
                raise InputError(f"problem {k + 1}: expected a table that starts with [[problem]]")
        if any(problem.get("floats") == "binary" for problem in problems):  # these take their decimals as floats
            problems = [
                b if a.get("floats") == "binary" else a for a, b in zip(problems, tomllib.loads(text)["problem"])
            ]
        with located("style"):
            require_keys(content.get("style", {}), dict.fromkeys(inspect.signature(Style).parameters, object))
        style = Style(**content.get("style", {}))
    given = {key: content[key] for key in settings if key in content}
    return ProblemFile(unicodedata.normalize("NFC", content.get("title", title)), style, problems, given)


def arguments(topic: Topic, problem: dict[str, Any], folder: Path, others: dict[str, type]) -> dict[str, Any]:
    """Those of the topic's function. Only a table can be a file here, so only a topic that takes one has the
    options for files. `others` are the further keys that the problem may have."""
    has_table = any(given.form is Form.TABLE for given in topic.inputs)
    forms = {given.name: given.form for given in topic.inputs if has_table or given not in FILES}
    require_keys(problem, WORDS | {name: STRICT.get(form, object) for name, form in forms.items()} | others)
    if missing := [given.name for given in topic.inputs if given.required and given.name not in problem]:
        raise InputError(f"{topic.name} needs {' and '.join(missing)}")
    return {
        key: folder / value if forms[key] is Form.TABLE else value for key, value in problem.items() if key in forms
    }


def authored(problem: dict[str, Any], key: str) -> Prose:
    with located(key):
        return prose(problem.get(key, ""))


def _require_backslashes(text: str, node: Any) -> None:
    """In any string of the file, titles too. A new line is suspect only where the file has \\nu."""
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            _require_backslashes(text, child)
    elif isinstance(node, str):
        require_backslashes(node)
        if re.search(r"\nu\b", node) and re.search(r"(?<!\\)\\nu\b", text):
            raise InputError("\\nu could be the letter, or a new line and u: put the text in 'single quotes'")


def require_keys(table: dict[str, Any], known: dict[str, type]) -> None:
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
