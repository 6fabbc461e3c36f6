"""Inside Pyodide: compiles the bundles, and writes what the page shows before its engine has loaded."""

import compileall
import json
import marshal
import py_compile
import re
import sys
import warnings
import zipfile
from importlib.util import MAGIC_NUMBER
from pathlib import Path

BUILD = Path("/build")
BUNDLES = [BUILD / name for name in ("core", "sympy", "numpy")]
UNUSED = r"pydoc_data/|_pyrepl/|encodings/(cp(?!437)|mac_|iso|euc|koi|shift|gb|big5)"  # of the standard library
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)  # in the libraries
    for source in (path for bundle in BUNDLES for path in bundle.rglob("*.py")):
        if not source.with_suffix(".pyc").exists():
            compileall.compile_file(source, quiet=1, legacy=True, invalidation_mode=UNCHECKED)
    sys.path += map(str, BUNDLES)
    sys.dont_write_bytecode = True
    from exactproj.browser import forms, serving
    from exactproj.render.html import STYLESHEET

    catalogue = forms.catalogue()
    first = {name: [text] for name, text in catalogue["solve"]["samples"][0]["inputs"].items()}
    page = json.loads(serving.respond(json.dumps({"action": "page", "fields": first})))
    (BUILD / "catalogue.json").write_text(json.dumps(catalogue), "utf-8")
    (BUILD / "derivation.html").write_text(page["html"], "utf-8")
    (BUILD / "files" / "derivation.css").write_text(STYLESHEET, "utf-8")
    compile_standard_library({getattr(module, "__file__", None) for module in sys.modules.values()})


def compile_standard_library(loaded: set[str | None]) -> None:
    """Only the modules that have been loaded. Bytecode is larger than source, and the rest are seldom needed."""
    archive = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(BUILD / "files" / "python_stdlib.zip", "w") as new:
        for name in (name for name in old.namelist() if not re.match(UNUSED, name)):
            content = old.read(name)
            if name.endswith(".py") and f"{archive}/{name}" in loaded:
                header = MAGIC_NUMBER + b"\1" + bytes(11)  # the flag says that there is no source to compare it with
                name, content = (
                    name + "c",
                    header + marshal.dumps(compile(content, name, "exec", dont_inherit=True, optimize=2)),
                )
            new.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 9)


main()
