"""Where a derivation or a verdict goes."""

import json
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from exactproj.errors import InputError, quoted
from exactproj.publishing import files, formats
from exactproj.publishing.derivation import Derivation
from exactproj.render.notation import Ascii
from exactproj.render.style import Style


def style(arguments: Namespace) -> Style:
    choices = dict(part.strip().partition("=")[::2] for part in (arguments.style or "").split(",") if part.strip())
    known = [field.name for field in fields(Style) if field.name != "digits"]
    if unknown := choices.keys() - set(known):
        raise InputError(f"--style: there is no {quoted(min(unknown))}; there are {', '.join(known)}")
    return Style(**choices, digits=Style.digits if arguments.digits is None else arguments.digits)


def form(arguments: Namespace, path: str | None) -> formats.Format:
    """Settled before the work starts, so that a slip in a file name costs no time."""
    if not path or path == "-":
        return formats.named(arguments.format or "text")
    is_typeset = Path(path).suffix.lower() == ".pdf" and arguments.format == "latex"
    chosen = formats.named(arguments.format) if arguments.format and not is_typeset else formats.of_file(path)
    chosen.require_tools()
    return chosen


def picture_kind(path: str) -> str:
    if (kind := Path(path).suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise InputError(f"end the name of the picture {quoted(path)} in .png, .svg or .pdf")
    return kind


def deliver(derivation: Derivation, arguments: Namespace, path: str | None) -> None:
    chosen = form(arguments, path).name
    if path and path != "-":
        derivation.save(path.strip(), form=chosen, fragment=arguments.fragment)
        print(f"wrote {path.strip()}", file=sys.stderr)
    elif chosen == "text":
        say(derivation.text(ascii_only=not _is_unicode()), end="")
    else:
        text = derivation.written(chosen, fragment=arguments.fragment)
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode(errors="replace"))


def say(text: str, end: str = "\n") -> None:
    print(text if _is_unicode() else Ascii().atom(text).source, end=end)


def _is_unicode() -> bool:
    return (sys.stdout.encoding or "").lower().replace("-", "").startswith("utf")


def report(verdict: Any, arguments: Namespace) -> bool:
    say(json.dumps({"answer": vars(verdict)}, indent=2) if arguments.format == "json" else str(verdict))
    return bool(verdict)


def audit_as_json(report: Any) -> dict[str, Any]:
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


def plot_in_page(arguments: Namespace) -> bool | None:
    return True if getattr(arguments, "plot", None) and form(arguments, arguments.output).holds_figures else None


def deliver_with_key(questions: Any, key: Any, arguments: Namespace) -> None:
    path = arguments.output
    beside = str(Path(path).with_name(f"{Path(path).stem}-key{Path(path).suffix}")) if path and path != "-" else None
    if path or form(arguments, arguments.output).name in ("text", "markdown") or arguments.key:
        deliver(questions, arguments, path)
    deliver(key, arguments, arguments.key or beside)


def protect_inputs(arguments: Namespace) -> None:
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
