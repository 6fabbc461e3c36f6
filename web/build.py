"""Builds the web page into web/dist. It needs Python, pip, Node and npm, and installs the rest under web/."""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

WEB = Path(__file__).resolve().parent
BUILD, DIST, MODULES = WEB / "build", WEB / "dist", WEB / "node_modules"
PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
# The first bundle is enough for rationals. The others are fetched when a problem needs them.
BUNDLES = {"core": ["python_flint", "latex2mathml"], "sympy": ["sympy", "mpmath"], "numpy": ["numpy", "threadpoolctl"]}
UNUSED = ["test", "tests", "benchmarks", "f2py", "_examples", "include", "*.data", "*.pyi", "*.pxd", "*.pyx", "*.a"]
COPIED = {
    "pyodide/pyodide.mjs": "pyodide.js",  # not every server knows .mjs
    "pyodide/pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide/pyodide.asm.wasm": "pyodide.asm.wasm",
    "pyodide/pyodide-lock.json": "pyodide-lock.json",
    "jsxgraph/distrib/jsxgraphcore.mjs": "jsxgraph.js",
    "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2": "math.woff2",
}


def main() -> None:
    run("npm", "install", "--no-audit", "--no-fund", "--loglevel=error")
    stage()
    run("node", "compile.js")
    files = BUILD / "files"
    for name in BUNDLES:
        (files / f"{name}.bin").write_bytes(packed(BUILD / name))
    for source, name in COPIED.items():
        shutil.copy(MODULES / source, files / name)
    for source in (WEB / "site").iterdir():
        if source.name not in ("index.html", "offline.js"):
            shutil.copy(source, files)
    publish(files)
    print(f"wrote {DIST}")


def run(program: str, *arguments: object) -> None:
    if not (path := shutil.which(program)):
        sys.exit(f"building the page needs {program}")
    if subprocess.run([path, *map(str, arguments)], cwd=WEB).returncode:
        sys.exit(f"{program} failed, so the page was not built")


def stage() -> None:
    """A folder for each bundle. The libraries are kept between builds, with their bytecode, until a pin changes."""
    pins, stamp = b"".join((WEB / name).read_bytes() for name in ("requirements.txt", "package.json")), BUILD / "pins"
    if not stamp.exists() or stamp.read_bytes() != pins:
        shutil.rmtree(BUILD, ignore_errors=True)
        wheels = BUILD / "wheels"
        run(
            sys.executable,
            "-m",
            "pip",
            "download",
            "-q",
            "--no-deps",
            "--only-binary=:all:",
            *PLATFORM,
            "-r",
            "requirements.txt",
            "-d",
            wheels,
        )
        for bundle, names in BUNDLES.items():
            for wheel in (next(wheels.glob(f"{name}-*.whl")) for name in names):
                with zipfile.ZipFile(wheel) as archive:
                    wanted = (name for name in archive.namelist() if not _is_unused(Path(name)))
                    archive.extractall(BUILD / bundle, wanted)
        stamp.write_bytes(pins)
    for folder in (BUILD / "core" / "exactproj", BUILD / "files"):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(
        WEB.parent / "exactproj", BUILD / "core" / "exactproj", ignore=shutil.ignore_patterns("__pycache__")
    )
    (BUILD / "files").mkdir()


def _is_unused(path: Path) -> bool:
    return ".dist-info" not in str(path) and any(Path(part).match(pattern) for part in path.parts for pattern in UNUSED)


def packed(folder: Path) -> bytes:
    """A line of JSON with each name and size, and then the contents. The browser unpacks gzip far faster than
    Python would."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".py")
    index = [[path.relative_to(folder).as_posix(), path.stat().st_size] for path in paths]
    return gzip.compress(b"".join([json.dumps(index).encode(), b"\n", *map(Path.read_bytes, paths)]), mtime=0)


def publish(files: Path) -> None:
    """All but the page itself goes in a folder named after its content, so that no cache can mix two builds."""
    paths, whole = sorted(files.iterdir()), BUILD / "dist"
    version = hashlib.sha256(b"".join(map(Path.read_bytes, [*paths, WEB / "site" / "index.html"]))).hexdigest()[:12]
    shutil.rmtree(whole, ignore_errors=True)
    shutil.copytree(files, whole / version)
    slots = {
        "{{version}}": version,
        "{{files}}": " ".join(f"{version}/{path.name}" for path in paths),
        "{{catalogue}}": (BUILD / "catalogue.json").read_text("utf-8").replace("<", "\\u003c"),
        "{{derivation}}": (BUILD / "derivation.html").read_text("utf-8"),
    }
    for name in ("index.html", "offline.js"):
        text = (WEB / "site" / name).read_text("utf-8")
        for slot, value in slots.items():
            text = text.replace(slot, value)
        (whole / name).write_text(text, "utf-8")
    (whole / "licences.txt").write_text(licences(), "utf-8")
    shutil.rmtree(DIST, ignore_errors=True)
    whole.rename(DIST)


def licences() -> str:
    found = [
        path
        for pattern in ("*/*.dist-info/**/LICEN[CS]E*", "*/*.dist-info/**/COPYING*")
        for path in BUILD.glob(pattern)
    ]
    found += [*(MODULES / "jsxgraph").glob("LICENSE*"), MODULES / "@fontsource/stix-two-math/LICENSE"]
    texts = (
        f"==== {path.relative_to(WEB).as_posix().split('/', 1)[1]}\n\n{path.read_text('utf-8')}"
        for path in sorted(found)
        if path.is_file()
    )
    return "\n\n".join([(WEB / "notice.txt").read_text("utf-8"), *texts])


if __name__ == "__main__":
    main()
