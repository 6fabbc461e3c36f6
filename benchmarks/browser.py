"""The web page against bare Pyodide and against the native library. Build it first, with web/build.py."""

import gzip
import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

WEB = Path(__file__).parent.parent / "web"
sys.path.insert(0, str(WEB))

from driving import DIST, Visitor, chromium, serving  # noqa: E402

from exactproj.browser.serving import respond  # noqa: E402

LINE = {"kind": "solve", "A": "1 1; 1 2; 1 3", "b": "2 2 4"}
ANSWERED = "document.querySelector('main math') && !document.getElementById('status').textContent && performance.now()"
BARE = """<script type=module>
const address = new URL("pyodide/pyodide.mjs", location);
const source = `import {loadPyodide} from "${address}"; await loadPyodide(); postMessage(1)`;
new Worker(URL.createObjectURL(new Blob([source], {type: "text/javascript"})), {type: "module"}).onmessage =
  () => { window.started = performance.now() };
</script>"""
TIMED = """async (request) => {
  const {ask} = await import(document.querySelector("script[src]").src.replace("page.js", "engine.js"));
  const start = performance.now(), reply = await ask(request);
  if (!reply.html) throw new Error(reply.error);
  return (performance.now() - start) / 1000 }"""
LATER = {
    "solve 4×2": lambda k: {"kind": ["solve"], "A": [f"1 1; 1 2; 1 3; 1 {k + 4}"], "b": ["2 2 4 5"]},
    "QR 3×2": lambda k: {"kind": ["qr"], "A": [f"1 1; 2 0; 2 {k + 1}"]},
    "SVD 3×2": lambda k: {"kind": ["svd"], "A": [f"1 1; 1 0; 0 {k + 1}"]},
    "fit of four points": lambda k: {"kind": ["fit"], "points": [f"(1, 2), (2, 2), (3, 4), (5, {k})"]},
    "prove": lambda k: {"kind": ["prove"], "claim": [f"(I - P)^{k + 2} = I - P"], "given": ["P is a projection"]},
}
LARGE = {
    "solve 40×20": lambda k: {"kind": ["solve"], "A": [typed(40, 20, k)], "b": [typed(40, 1, k)]},
    "QR 30×20": lambda k: {"kind": ["qr"], "A": [typed(30, 20, k)]},
    "fit of 1,000 points": lambda k: {"kind": ["fit"], "points": [typed(1000, 2, k)], "degree": ["3"]},
}


def typed(m, n, seed):
    dice = random.Random(seed + n)
    return "\n".join("\t".join(str(dice.randint(-99, 99)) for _ in range(n)) for _ in range(m))


def seconds_until(page, address, condition):
    page.goto("about:blank")
    page.goto(address)
    return page.wait_for_function(f"() => {condition}", polling=10).json_value() / 1000


def row(work, peer, ours, theirs, target):
    print(f"| {work} | {peer} | {ours * 1000:.0f} ms | {theirs * 1000:.0f} ms | {ours / theirs:.2g} | {target} |")


with tempfile.TemporaryDirectory() as folder, chromium() as browser:
    root = Path(shutil.copytree(DIST, Path(folder, "site")))
    shutil.copytree(WEB / "node_modules" / "pyodide", root / "pyodide")
    (root / "bare.html").write_text(BARE)
    with serving(root) as site:
        link, cold = f"{site.address}#{urlencode(LINE)}", Visitor(browser, site.address, service_workers="block")
        seconds_until(cold.page, link, ANSWERED)
        first = {path / "index.html" if path.is_dir() else path for path in site.served}
        size = sum(
            len(gzip.compress(path.read_bytes())) for path in first if path.name not in ("numpy.bin", "jsxgraph.js")
        )
        page = Visitor(browser, site.address).page
        seconds_until(page, link, ANSWERED)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        turns = [
            (
                seconds_until(cold.page, f"{site.address}bare.html", "window.started"),
                seconds_until(page, link, ANSWERED),
                page.goto("about:blank"),
            )[:2]
            for _ in range(5)
        ]
        print("| Work | Peer | exactproj | Peer | Ratio | Target |\n|---|---|--:|--:|--:|---|")
        row(
            "web: first answer, from a warm cache",
            "the start of bare Pyodide",
            *(min(times) for times in list(zip(*turns))[::-1]),
            2,
        )
        seconds_until(page, link, ANSWERED)
        for work, fields in (LATER | LARGE).items():
            ours, theirs = [], []
            for k in range(8):  # each problem is new to both sides
                request = {"action": "page", "fields": fields(k)}
                ours.append(page.evaluate(TIMED, request))
                start = time.perf_counter()
                assert "html" in json.loads(respond(json.dumps(request)))
                theirs.append(time.perf_counter() - start)
            row(f"web: {work}", "the native library", sorted(ours)[4], sorted(theirs)[4], 5 if work in LATER else "")
print(f"\nThe first answer needs {size / 1e6:.1f} MB, compressed; the target is 16 MB.")
