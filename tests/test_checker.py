"""A wrong value, witness or sign anywhere must end in a refusal."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import exactproj as ep
from exactproj.algebra import least_squares
from exactproj.certificates.schema import checksum
from exactproj.exact import build
from exactproj.proof import laws
from exactproj.proof.claims import Law
from exactproj.proof.facts import A, P, W, b, e
from exactproj.proof.gate import Checked
from exactproj.proof.terms import ZERO, Inverse, Square

LINE = ("1 1; 1 2; 1 3", "2 2 4")
PAGES = {
    "normal": lambda: ep.solve(*LINE).derivation(detail="full"),
    "inverse": lambda: ep.solve(*LINE, weights=[1, 2, 3]).derivation("inverse"),
    "dependent": lambda: ep.solve("1 2; 2 4; 1 2", "1 1 3").derivation(),
    "constrained": lambda: ep.solve(*LINE, ridge=1, subject_to=("1 1", "2")).derivation(),
    "pinv": lambda: ep.pinv("1 2; 2 4").derivation(),
    "qr": lambda: ep.qr("1 1; 1 0").derivation(),
    "dependent qr": lambda: ep.qr("1 2; 2 4").derivation(),
    "fit": lambda: ep.fit([0, 1, 2], [1, 3, 2]).derivation(proofs=False),
    "svd": lambda: ep.svd("3 0; 4 5").derivation(),
}


def leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(child, (*path, key))
    else:
        yield path, node


def with_leaf(whole, path, value):
    node = whole = json.loads(json.dumps(whole))
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return whole


def multiplies_zero(whole, path):
    """Such an entry can change and leave its claim true. The checksum covers it."""
    product = path[:1] == ("steps",) and path[2:5] == ("items", 0, "terms") and "factors" in path
    return "backward" in path or product and whole["steps"][path[1]]["items"][0]["terms"][-1] == {"is": "Zero"}


def is_asserted(whole, path):
    """A table of data, and a model in unknowns, are shown and claim nothing."""
    block = whole["steps"][path[1]] if path[0] == "steps" else {}
    return "Table" not in block.values() and not any(item["is"] == "Model" for item in block.get("items", ()))


def resealed(whole):
    """With a right checksum, so that only the mathematics can object."""
    return json.dumps(whole | {"checksum": checksum(whole)})


@pytest.mark.parametrize("name", PAGES)
def test_each_corrupted_entry_is_refused_by_the_mathematics(name, saved):
    whole, survivors = json.loads(PAGES[name]().json()), []
    entries = [
        (path, text)
        for path, text in leaves(whole)
        if isinstance(text, str)
        and re.fullmatch(r"[-0-9/*()sqrt]*[0-9]\)*", text)
        and "parts" not in path[-2:]
        and is_asserted(whole, path)
    ]
    assert len(entries) > 30
    for path, text in entries:
        for wrong in (f"{text} + 1", *[f"-({text})"] * (text != "0")):
            try:
                ep.verify(saved(resealed(with_leaf(whole, path, wrong)), "page.json"))
                survivors.append((path, wrong))
            except ep.VerificationError:
                pass
    assert [(path, wrong) for path, wrong in survivors if not multiplies_zero(whole, path)] == []


def test_changing_any_one_digit_of_the_file_fails(saved):
    text = ep.solve(*LINE).derivation().json()
    for match in re.finditer("[0-9]", text):
        changed = text[: match.start()] + str((int(match[0]) + 1) % 10) + text[match.end() :]
        with pytest.raises(ep.VerificationError):
            ep.verify(saved(changed, "page.json"))


def test_a_wrong_answer_fails_even_with_every_step_removed(saved):
    whole = json.loads(ep.projector("1; 1").derivation().json()) | {"steps": []}
    assert ep.verify(saved(resealed(whole), "page.json")) == 0
    whole["values"] |= {"P": [["0", "0"], ["0", "0"]], "X": [["0", "0"]]}
    whole["answer"]["P"] = whole["values"]["P"]
    with pytest.raises(ep.VerificationError, match="PA = A"):
        ep.verify(saved(resealed(whole), "page.json"))


def test_the_checker_finds_for_itself_a_condition_that_the_answer_hides(saved):
    whole = json.loads(ep.projector("1 1; 1 a; 1 1").derivation(detail="answer").json())
    whole["answer"]["conditions"] = []
    with pytest.raises(ep.VerificationError, match=r"Ne\(a, 1\)"):
        ep.verify(saved(resealed(whole), "page.json"))


def test_a_wrong_enclosure_or_integral_is_refused(saved):
    fit = json.loads(ep.fit(range(1, 30), range(29), basis="1, sqrt(x)").derivation().json()) | {"steps": []}
    path = ("values", "x_hat", "balls", 0, 0, 0)
    moved = with_leaf(fit, path, dict(leaves(fit))[path] + " + 1e-40")
    area = json.loads(ep.approximate("x^2", degree=0, on=(0, 1)).derivation().json())
    for whole in (moved, with_leaf(area, ("formulas", "f", 0), "x**3")):
        with pytest.raises(ep.VerificationError, match="defining property"):
            ep.verify(saved(resealed(whole), "page.json"))


@pytest.mark.parametrize(
    "forged",
    [
        {"sum_y": "0", "total": "35", "r_squared": "9/10", "adjusted_r_squared": "17/20", "f_statistic": "18"},
        {"r_squared": None},
        {"f_statistic": None},
    ],
)
def test_statistics_that_agree_with_each_other_but_not_with_the_data_are_refused(forged, saved):
    whole = json.loads(ep.fit([1, 2, 3, 4], [1, 0, 3, 5]).derivation().json()) | {"steps": []}
    for key, value in forged.items():
        whole["values"][key] = [[value]]
        whole["answer"] |= {key: value or "nan"} if key in whole["answer"] else {}
    whole["values"] = {key: value for key, value in whole["values"].items() if value != [[None]]}
    with pytest.raises(ep.VerificationError, match="defining property"):
        ep.verify(saved(resealed(whole), "page.json"))


def test_a_faulty_solver_causes_a_refusal_and_not_a_wrong_answer(monkeypatch):
    right = least_squares.minimise
    monkeypatch.setattr(least_squares, "minimise", lambda *given: replace(right(*given), x=build.vector([1, 1])))
    with pytest.raises(ep.VerificationError, match="normal equations"):
        ep.solve(*LINE)


def test_only_the_checker_makes_a_checked_document():
    with pytest.raises(ep.VerificationError):
        Checked(ep.solve(*LINE).derivation().chapters[0].checked.document, 0, object())


def test_laws_hold_only_as_their_hypothesis_allows():
    assert laws.holds(Law((Square(P), P), weighted=True)) and laws.holds(Law((P.H, P)))
    for false in (Law((P.H, P), weighted=True), Law((P * b, b)), Law((A.H * e, ZERO), weighted=True), Law((P, ZERO))):
        assert not laws.holds(false)
    assert laws.holds(Law((A.H * W * e, ZERO), weighted=True))
    with pytest.raises(ep.VerificationError):
        laws.holds(Law((Inverse(A * A.H) * A, A)))


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("stored/*")), ids=lambda path: path.name)
def test_files_stored_by_earlier_releases_still_open(path):
    """These files are never regenerated."""
    assert ep.verify(path) > 0 if path.suffix == ".json" else len(ep.sheet(path).chapters) > 1
