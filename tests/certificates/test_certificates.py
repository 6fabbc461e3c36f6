"""A certificate that is changed and sealed again is refused, unless all that it says is still true."""

import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest
from forging import leaves, resealed, with_leaf

import exactproj as ep
from exactproj.cli import main
from exactproj.topics import TOPICS

STORED = Path(__file__).parents[1] / "stored"
LINE = ("1 1; 1 2; 1 3", "2 2 4")
CURVE = range(1, 9), [3, 1, 4, 1, 5, 9, 2, 6]
PAGES = {
    "solve": lambda: ep.solve(*LINE).derivation(detail="full"),
    "weights": lambda: ep.solve(*LINE, weights="2 1 0; 1 2 0; 0 0 1").derivation("inverse", proofs=False),
    "dependent": lambda: ep.solve("1 2; 2 4; 1 2", "1 1 3").derivation(proofs=False),
    "constrained": lambda: ep.solve(*LINE, ridge=1, subject_to=("1 1", "2")).derivation(),
    "parameter": lambda: ep.solve("a; a", "1 log(a+2)").derivation(detail="answer"),
    "project": lambda: ep.project("1 2", "x + y = 0").derivation(proofs=False),
    "plane": lambda: ep.project("1 2", "x + y = 1").derivation(),
    "system": lambda: ep.solve("x + 2y = 1; x + 2y = 2").derivation(detail="answer"),
    "curve": lambda: ep.fit([1, 2], [3, 12], model="power").derivation(detail="answer", at=[3]),
    "pinv": lambda: ep.pinv("1 2; 2 4").derivation(),
    "qr": lambda: ep.qr("1 2 1; 1 2 0").derivation(),
    "svd": lambda: ep.svd("3 0; 4 5").derivation(),
    "fit": lambda: ep.fit([1, 2, 4], [1, 3, 2]).derivation(),
    "long fit": lambda: ep.fit(range(2, 122), [k % 7 for k in range(120)], intercept=False).derivation(),
    "fit in balls": lambda: ep.fit(*CURVE, basis="log(x+1)*sqrt(x)").derivation(),
    "approximate": lambda: ep.approximate("x^3", degree=0, on=(1, 2)).derivation(),
}
NOT_MATHEMATICS = {
    "tag",
    "name",
    "key",
    "form",
    "letter",
    "functions",
    "what",
    "summary",
    "reason",
    "boxed",
    "augmented",
}


def changes(whole):
    """Each number or formula plus one, and negated; each index plus one; each value or condition taken away."""
    for path, leaf in leaves(whole):
        if path[0] in ("title", "format", "checksum") or path[-1] in NOT_MATHEMATICS or "parts" in path[-2:]:
            continue
        if "conditions" in path:
            yield path, ...
        elif isinstance(leaf, str):
            yield from ((path, wrong) for wrong in (f"{leaf} + 1", *[f"-({leaf})"] * (leaf != "0")))
        elif leaf is not None:
            yield path, not leaf if isinstance(leaf, bool) else leaf + 1
    yield from (((part, key), ...) for part in ("answer", "values", "formulas") for key in whole[part])


def harmless_sort(whole, path):
    """Why a change at this place can leave everything true; None if it should not."""
    nodes, node = [], whole
    for key in path[:-1]:
        nodes.append(node := node[key])
    tags = [node.get("tag") for node in nodes if isinstance(node, dict)]
    if "unproved" in tags:
        return "labelled as not proved"
    if "balls" in path and path[-1] == 1:
        return "a radius, whose sign is ignored or which stays wide enough"
    if path[-1] in ("row", "column") and "shown" in tags:
        return "another entry that has the same value"
    if path[-1] == "coordinates":
        return "the names of the coordinates, taken away"
    if path == ("values", "null_basis") and "empty" in node["null_basis"] and "null_basis" not in whole["answer"]:
        return "an empty null basis that nothing reports, taken away"
    if "theorem" in tags:
        return "another true theorem, which prints its own hypotheses"
    if {"forward", "backward", "y", "Y", "Z", "X", "W_basis", "near_inverse", "rows", "columns"} & set(path[-4:]):
        return "another witness"
    if "product" in tags and "value" in tags or "root" in tags or "norm_squared" in tags:
        return "an entry that is multiplied by zero, or squared"
    return None


def survivors(whole, saved):
    found, tried = Counter(), list(changes(whole))
    for path, wrong in tried:
        try:
            ep.verify(saved(resealed(with_leaf(whole, path, wrong)), "page.json"))
            found[harmless_sort(whole, path) or (path, wrong)] += 1
        except ep.VerificationError:
            pass
    return len(tried), found


@pytest.mark.parametrize("name", {**TOPICS, **PAGES})
def test_every_resealed_change_is_refused_or_harmless(name, saved, capsys):
    """A topic with no page of its own here is tried on the example in its record. With -rP, the counts are printed."""
    if name not in PAGES:
        assert main([name, *shlex.split(TOPICS[name].example), "--format", "json"]) == 0
    tried, found = survivors(json.loads(PAGES[name]().json() if name in PAGES else capsys.readouterr().out), saved)
    print(f"\n{name}: {found.total()} of {tried}: {dict(found)}")
    assert tried > 40 and [sort for sort in found if not isinstance(sort, str)] == []


def test_the_checksum_covers_the_wording(saved):
    text = ep.solve(*LINE).derivation().json()
    assert "perpendicular" in text
    with pytest.raises(ep.VerificationError, match="has been changed"):
        ep.verify(saved(text.replace("perpendicular", "parallel"), "page.json"))


def test_nothing_unchecked_can_stand_where_a_reader_would_look(saved):
    whole = json.loads(ep.solve(*LINE).derivation().json())
    body = {key: value for key, value in whole.items() if key not in ("format", "version", "title", "checksum")}
    sealed = resealed(whole)
    for text in (
        resealed(whole | {"problems": [body], "answer": {"x_hat": ["7", "7"]}}),
        resealed(with_leaf(whole, ("formulas", "at"), ["a", "1"])),
        resealed(whole | {"note": "x is 7"}),
        resealed(with_leaf(whole, ("answer", "x"), "7")),
        resealed(with_leaf(whole, ("steps", 0, "value"), "7")),
        resealed(with_leaf(whole, ("steps", 0), {"tag": "zero"})),
        resealed(with_leaf(whole, ("answer", "conditions"), ["Eq(a, 1)"])),
        sealed.replace('"answer": {', '"answer": {"x_hat": ["7", "7"], '),
    ):
        with pytest.raises(ep.VerificationError):
            ep.verify(saved(text, "page.json"))


@pytest.mark.parametrize("path", sorted(STORED.glob("*")), ids=lambda path: path.name)
def test_files_stored_by_earlier_releases_still_open(path):
    """These files are never regenerated."""
    assert ep.verify(path) > 0 if path.suffix == ".json" else len(ep.sheet(path).chapters) > 1


def first_path(whole, pattern):
    return next(path for path, _ in leaves(whole) if re.search(pattern, ".".join(map(str, path))))


@pytest.mark.parametrize(
    ("problem", "place", "wrong"),
    [
        (0, "values.c.0", {"balls": [[["8", "1000"]], [["18", "1000"]]]}),
        (1, "conditions.0", "Ne(a, 2)"),
        (1, "cases.0.values.b.0", "5"),
        (6, "values.rank", "7/2"),
        (8, r"steps.\d+.header.1.*matrix", "9"),
        (8, r"steps.\d+.rows.1.2.*matrix", "9"),
        (8, r"steps.\d+.items.0.functions.1.expr", "x**2"),
        (8, r"steps.\d+.items.0.functions.1.matrix", "9"),
        (8, r"steps.\d+.items.0.label.expr", "log(y)"),
        (9, "values.sse.balls.0.0.1", "1000"),
        (10, r"steps.\d+.items.0.right.expr", "x**3"),
    ],
)
def test_a_false_file_of_version_1_is_refused(problem, place, wrong, saved):
    whole = json.loads((STORED / "sheet-1.json").read_text("utf-8"))
    whole["problems"] = [whole["problems"][problem]]
    assert ep.verify(saved(resealed(whole), "page.json")) > 0
    path = first_path(whole, place)
    with pytest.raises(ep.VerificationError):
        ep.verify(saved(resealed(with_leaf(whole, path[:-2] if isinstance(wrong, dict) else path, wrong)), "page.json"))


def test_verify_says_what_it_does_not_vouch_for(capsys):
    assert ep.verify(STORED / "line-1.json").unvouched == ()
    assert main(["verify", str(STORED / "long-fit-1.json")]) == 0
    said = capsys.readouterr().out
    assert "lacks the data" in said and "p-values" in said and "rows of the design matrix" in said
