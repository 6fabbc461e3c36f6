"""The projection matrix."""

from exactproj.algebra.rank import RankFactors
from exactproj.derive import identities
from exactproj.derive.elimination import invert
from exactproj.derive.page import FOLLOWABLE, Page, joined
from exactproj.errors import counted
from exactproj.exact import build
from exactproj.exact.signs import is_numeric
from exactproj.proof.claims import Rank, equal
from exactproj.proof.definitions.gram import Dimension, ranked
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, P, W
from exactproj.proof.terms import ZERO, Formula, Letter, Name, Term, Value


def narrate(page: Page) -> None:
    page.heading("The problem")
    subspace(page, "Find the matrix {P} that projects onto")
    if page.detail != "answer":
        page.heading("The projection matrix")
        if page.proofs and page.pivots:
            page.say(
                "The projection of any {b} is a combination {} of the columns, chosen so that what "
                "is left of {b} is perpendicular to them all. Solving for the combination gives "
                "one matrix that serves every {b}.",
                A * Letter("x"),
            )
        letter = form(page, inverted=False, final=True)
    page.box(P)
    if page.detail != "answer":
        page.heading("Checks")
        identities.on_these_numbers(page)
        identities.in_general(page, letter)


def subspace(page: Page, task: str, *more: Term) -> None:
    """States the task for the column space of A, or for the solutions of equations."""
    others = [page.stated(name, "plain") for name in more]
    if not page.problem.E:
        page.say(f"{task} the {'line through the column' if page['A'].n == 1 else 'column space'} of {{A}}, where")
        page.show(page.stated(A, "plain"), *others)
    else:
        names = page.problem.coordinates
        template, parts = joined([Formula(name) for name in names[:12]])
        order = f"in the coordinates {template}" + (" and so on" if len(names) > 12 else "")
        page.say(f"{task} the solutions of {{}}, {order}, where", Posed(Name("E") * Letter("v"), ZERO), *parts)
        page.show(page.stated(Name("E"), "plain"), *others)
        page.say("Set one free variable at a time. The solutions are the column space of")
        page.show(page.stated(A, "plain"), equal(Name("E") * A, ZERO))
    inner_product(page)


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


def form(page: Page, *, inverted: bool, final: bool = False) -> str:
    """Works out P, and returns the letter of the independent columns it used."""
    if not page.pivots:
        page.say("The column space holds only the zero vector, so {}.", equal(P, ZERO))
        return "A"
    M = independent_columns(page)
    gram, left = page.facts.dot(M, M), page.facts.adjoint(M)
    if final and page[M.key].n > 1:
        page.show(page.worked(gram, form="plain"))
    if page[M.key].n == 1:
        page.say("For a single column, {} is a number:", gram)
        formula = (M * left) / gram
        outer, unit = page.written(M * left, "plain"), not page.value.scalar(gram) - 1
        if unit:
            page.show(page.stated(gram))
        chain = page.stated(P, formula, outer if unit else outer / page.written(gram))
    else:
        inverse = invert(page, gram) if final or (page.detail == "full" and not inverted) else page.inverse(gram)
        chain = page.worked(P, M * inverse * left)
    page.show(equal(*chain.terms[:-1]) if final else chain)
    return M.key
