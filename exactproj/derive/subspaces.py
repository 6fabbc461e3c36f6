"""A subspace on the page: how it was given, a basis of it, and its inner product."""

from typing import Literal

from exactproj.algebra.rank import RankFactors
from exactproj.derive.elimination import reduce
from exactproj.derive.page import FOLLOWABLE, Page, is_followable, joined
from exactproj.errors import counted
from exactproj.exact import build
from exactproj.exact.signs import is_numeric
from exactproj.proof.claims import Equation, Rank, equal
from exactproj.proof.definitions.gram import Dimension, ranked
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, E, W, b, h, origin
from exactproj.proof.terms import ZERO, Formula, Letter, Name, Part, Term, Value


def state(page: Page, task: str, *more: Term) -> None:
    """States the task for the column space of A, or for the solutions of equations."""
    problem, others = page.problem, [page.stated(name, "plain") for name in more]
    if not problem.E:
        shape = "line" if page["A"].n == 1 else "set"
        space = (
            f"{shape} {{}}"
            if problem.origin
            else f"{'line through the column' if shape == 'line' else 'column space'} of {{A}}"
        )
        page.say(f"{task} the {space}, where", origin + A * Letter("x"))
        page.show(*(page.stated(name, "plain") for name in ((origin, A) if problem.origin else (A,))), *others)
    elif is_followable(problem.E):
        shape = {2: "line", 3: "plane"}.get(problem.E.n, "hyperplane") if problem.E.m == 1 else "solutions of"
        page.say(f"{task} the {shape}")
        equations(page, "E")
        template, parts = joined([Formula(name) for name in problem.coordinates])
        page.say(f"in the coordinates {template}" + (", where" if others else "."), *parts)
        if others:
            page.show(*others)
    else:
        page.say(f"{task} the solutions of {{}}, where", _system(page))
        page.show(*(page.stated(name, "plain") for name in ((E, h) if problem.h else (E,))), *others)
    inner_product(page)


def equations(page: Page, matrix: Literal["A", "E"]) -> None:
    right = page["b"] if matrix == "A" else page.problem.h or build.zeros(page["E"].m, 1)
    for i in range(right.m):
        page.show(
            Equation(matrix, i, page.written(Part(Name(matrix), i, None), "plain"), Value(right.take([i]), page.plain))
        )


def span(page: Page) -> None:
    """Finds the columns A that span the solutions of the equations, and moves a set that misses 0 onto them."""
    problem = page.problem
    if A in page.known:
        return
    page.known.add(A)
    if problem.E:
        page.heading("A basis")
        page.say(
            "The equations are {}. Set one free variable at a time to a number, and the others to 0.", _system(page)
        )
        if problem.E.m > 1 and is_followable(problem.E):
            reduce(page, E, h if problem.h else None)
        else:
            page.show(page.stated(E, "plain"))
        page.say("The solutions of {} are the column space of", Posed(E * Letter("v"), ZERO))
        page.show(page.stated(A, "plain"), equal(E * A, ZERO))
    if problem.E and problem.origin:
        page.say("One point of the set is")
        page.show(page.stated(origin, "plain"), equal(E * origin, h))
    if problem.origin:
        page.say("Measure from {origin}, so that the set becomes the column space of {A}, and {b} becomes")
        page.show(page.worked(page.let("shifted", b - origin), b - origin, form="plain"))


def inner_product(page: Page) -> None:
    if page.problem.W:
        v = Letter("v")
        page.say(
            "Lengths and right angles are weighted, {}. The weights multiply the squares, and are "
            "not squared themselves:",
            Posed(page.facts.norm_squared(v), v.H * W * v),
        )
        page.show(page.stated(W, "plain"))


def independent_columns(page: Page) -> Name:
    """A, or its pivot columns B."""
    if len(page.pivots) == page["A"].n:
        return A
    if "B" in page.facts.letters:
        return Name("B")
    numbers = [str(j + 1) for j in page.pivots]
    template, parts = joined(numbers) if len(numbers) <= 12 else ("of the reduced form's pivots", [])
    page.say(
        f"The columns of {{A}} are dependent: it has {counted(page['A'].n, 'column')} and {{}}. "
        f"{'Columns' if len(numbers) > 1 else 'Column'} {template} alone "
        f"{'span' if len(numbers) > 1 else 'spans'} the same space, so use",
        rank_claim(page),
        *parts,
    )
    B = page.let("B", page["A"].take(None, page.pivots))
    page.because(equal(B, A * Value(build.selection(page["A"].n, page.pivots))))
    page.show(page.stated(B, "plain"))
    return B


def rank_claim(page: Page) -> Rank:
    """A claim about A where that is cheap and needs no more conditions, and else about its Gram matrix."""
    if page.problem.A and max(page["A"].shape) <= FOLLOWABLE and is_numeric(page["A"]):
        return Rank(A, RankFactors(page["A"]).witness())
    term, witness = ranked(page.facts), page.facts.found(Dimension).rank_witness
    shown = {"G": page.facts.dot(A, A), "H": A * A.H} if page.problem.A else {}
    return Rank(shown.get(term.key, term), witness)


def _system(page: Page) -> Posed:
    return Posed(E * Letter("v"), h if page.problem.h else ZERO)
