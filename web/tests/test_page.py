import json
import shutil

import pytest
from driving import DIST, Visitor, serving
from playwright.sync_api import expect

import exactproj as ep
from exactproj.browser import forms, posing

LINE = {"kind": "solve", "A": "1 1; 1 2; 1 3", "b": "2 2 4"}
SAMPLES = {
    f"{kind}: {s.title}": {"kind": kind, **s.inputs} for kind, sheet in forms.sheets().items() for s in sheet.samples
}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_sample_has_the_answer_of_the_installed_package(visitor, name, tmp_path):
    page = visitor.open(**SAMPLES[name])
    assert page.locator("main math").count() > 2
    result = posing.solved({key: [text] if isinstance(text, str) else text for key, text in SAMPLES[name].items()})
    (tmp_path / "web.json").write_text(certificate := visitor.saved("json"), "utf-8")
    assert json.loads(certificate)["answer"] == json.loads(result.derivation().json())["answer"]
    assert ep.verify(tmp_path / "web.json") > 0
    if getattr(result, "has_picture", False):
        page.locator("#picture svg path").first.wait_for(state="attached")


def test_routes_detail_and_style_reach_the_page(visitor):
    visitor.open(**LINE, method="qr", detail="full", brackets="round", error="r")
    style = ep.Style(brackets="round", error="r")
    assert visitor.saved("latex") == ep.solve(LINE["A"], LINE["b"]).derivation("qr", "full", style).latex()


def test_typing_by_keyboard_alone_and_going_back(visitor):
    page = visitor.open(**LINE)
    page.focus("#kind")
    while page.evaluate("document.activeElement.name") != "A":
        page.keyboard.press("Tab")
    page.keyboard.press("Control+A")
    page.keyboard.type("1\n7/2")
    expect(page.locator("#preview-A mfrac")).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Control+A")
    page.keyboard.type("2\n7")
    page.keyboard.press("Control+Enter")
    expect(page.locator("main")).to_contain_text("solved exactly")
    page.go_back()
    expect(page.locator("main")).to_contain_text("no solution")
    expect(page.locator("[name=b]")).to_have_value("2 2 4")


@pytest.mark.parametrize(
    ("fields", "place", "words"),
    [
        (LINE | {"A": "1 1; 1"}, "#error-A", "row 2 has 1 entry"),
        (LINE | {"ridge": "-1"}, "#error-ridge", "must not be negative"),
        ({"kind": "fit", "data": "book.xlsx"}, "#trouble", "installed package"),
        ({"kind": "nonsense"}, "#trouble", "expected one of"),
        ({"kind": "prove", "claim": "A +"}, "#error-claim", "ends too soon"),
    ],
)
def test_an_error_stands_beside_its_field(visitor, fields, place, words):
    page = visitor.open(**fields)
    expect(page.locator(place)).to_contain_text(words, ignore_case=True)
    assert page.inner_text("main") == ""


def test_text_stays_text(visitor):
    markup = "<img src=x onerror=alert(1)><b id=planted>"
    for fields in (LINE | {"A": markup}, {markup: "1"}, {"kind": "fit", "points": f"{markup}\ty\n1\t2\n2\t5"}):
        page = visitor.open(**fields)
        assert page.locator("#planted, img").count() == 0 and "<img" in page.inner_text("body")


def test_steps_appear_one_at_a_time(visitor):
    page = visitor.open(**LINE, show="steps")
    shown = page.locator("main .display:visible")
    before = shown.count()
    page.click("#next")
    assert shown.count() == before + 1 < page.locator("main .display").count()
    page.click("#rest")
    expect(page.locator("#stepping")).to_be_hidden()


def test_an_exercise_hides_its_answer_and_a_wrong_one_gets_a_hint(visitor):
    page = visitor.open(**LINE, show="question")
    assert "normal equations" not in page.inner_text("main")
    page.select_option("#claimed", "x_hat")
    for value, words in (("1 2/3", "reverse order"), ("0.667 1", "Correct, up to rounding.")):
        page.fill("#value", value)
        page.click("#checking button")
        expect(page.locator("#verdict")).to_contain_text(words)
    page.click("#exercise")
    expect(page.locator("[name=b]")).not_to_have_value("2 2 4", timeout=60_000)
    expect(page.locator("#revealing")).to_be_visible()


def test_an_edit_marks_the_old_answer_and_survives_a_change_of_topic(visitor):
    page = visitor.open(**LINE)
    page.fill("[name=b]", "1 2 7")
    expect(page.locator("#edited")).to_be_visible()
    assert page.evaluate("document.querySelector('#checking').inert")
    page.focus("#kind")
    page.select_option("#kind", "qr")
    page.go_back()
    expect(page.locator("[name=b]")).to_have_value("1 2 7")
    expect(page.locator("#edited")).to_be_hidden()


def test_the_check_starts_at_what_is_asked_and_half_a_pair_is_kept(visitor):
    page = visitor.open(kind="project", b="1 3", onto="2 1", show="question")
    expect(page.locator("#claimed")).to_have_value("projection")
    page = visitor.open(kind="approximate", f="x", on=["0", "1"], degree="0")
    page.fill("#input-on-0", "")
    page.fill("#input-on-1", "pi / 2")
    page.click("#problem .primary")
    expect(page.locator("#error-on")).to_contain_text("both")
    expect(page.locator("#input-on-1")).to_have_value("pi / 2")


def test_a_long_computation_can_be_cancelled(visitor):
    page = visitor.open(**LINE)
    entries = ";".join(
        " ".join(f"{(7 * i * i + j**3) % 11}+sqrt({2 + (i + j) % 2})*pi" for j in range(18)) for i in range(22)
    )
    page.evaluate("(A) => { location.hash = new URLSearchParams({kind: 'pinv', A}) }", entries)
    page.click("#cancel")
    expect(page.locator("#status")).to_have_text("Cancelled.")
    assert visitor.open(**LINE).locator("main math").count()


def test_the_picture_turns_by_keyboard(visitor):
    page = visitor.open(**SAMPLES["project: Onto a plane"])
    page.locator("#picture svg path").first.wait_for(state="attached")
    before = page.inner_html("#picture svg")
    page.focus("#picture .board")
    page.keyboard.press("ArrowLeft")
    assert page.inner_html("#picture svg") != before


def test_a_phone_in_the_dark_needs_no_sideways_scrolling(browser, address):
    phone = Visitor(browser, address, viewport={"width": 360, "height": 700}, color_scheme="dark")
    phone.page.goto(address)
    expect(phone.page.locator("main math").first).to_be_in_viewport()
    phone.page.click("#own")
    expect(phone.page.locator("[name=A]")).to_be_in_viewport()
    for name in ("solve: A line through three points", "fit: A parabola, from a spreadsheet"):
        page = phone.open(**SAMPLES[name])
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 29)"
    phone.context.close()


def test_the_first_screen_needs_no_engine_and_rationals_no_sympy(browser):
    with serving() as site:
        plain = Visitor(browser, site.address, java_script_enabled=False)
        plain.page.goto(site.address)
        assert plain.page.locator("main math").count() > 10
        Visitor(browser, site.address, service_workers="block").open(**LINE).context.close()
        assert {path.name for path in site.served if path.suffix == ".bin"} <= {"core.bin", "numpy.bin"}


def test_it_works_offline_and_a_new_build_replaces_the_old(browser, tmp_path):
    shutil.copytree(DIST, root := tmp_path / "site")
    (old,) = (path.name for path in root.iterdir() if path.is_dir())
    with serving(root) as site:
        user = Visitor(browser, site.address)
        page = user.open(**LINE)
        page.evaluate("navigator.serviceWorker.ready.then(() => {})")
        (root / old).rename(root / "newer")
        for path in (root / "index.html", root / "offline.js"):
            path.write_text(path.read_text("utf-8").replace(old, "newer"), "utf-8")
        page.reload()
        user.settled()
        assert "newer/page.js" in page.content()
        while page.evaluate("caches.keys().then((names) => names.some((name) => !name.endsWith('newer')))"):
            page.wait_for_timeout(200)
    page.goto("about:blank")
    assert "The case" in user.open(**SAMPLES["solve: With a parameter"]).inner_text("main")
    user.context.close()
