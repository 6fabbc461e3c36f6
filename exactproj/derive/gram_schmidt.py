"""Gram–Schmidt as books do it, for vectors and for functions: orthogonal vectors first, and square roots last."""

from itertools import combinations

from exactproj.algebra.gram_schmidt import Orthogonalised
from exactproj.algebra.rank import cleared
from exactproj.derive import goals, subspaces
from exactproj.derive.page import Page, is_followable
from exactproj.exact.rational import RationalMat
from exactproj.proof.claims import Claim, Staircase, equal
from exactproj.proof.facts import A, Facts, Q
from exactproj.proof.terms import ZERO, Group, InnerProductOf, Letter, Name, Root, Term, Value

STEPWISE = 12  # vectors that are worked one by one
ALL_PRODUCTS = 4  # vectors, up to which every detail shows each inner product
U = Name("orthogonal_basis")


def narrate(page: Page, found: Orthogonalised) -> None:
    page.heading("The problem")
    what = "functions" if page.problem.holds_functions else "vectors"
    page.say(f"Use Gram–Schmidt to find an orthogonal basis for the span of the {what}")
    if page["A"].n > STEPWISE and not page.problem.holds_functions:
        page.show(page.stated(A, "plain"))
    else:
        page.show(*(page.stated(a, page.vectors) for a in page.columns_of(A)))
    if page.problem.holds_functions:
        page.say("with the inner product")
        page.show(InnerProductOf())
    subspaces.inner_product(page)
    goals.close_the_problem(page)
    if page.detail == "answer":
        return
    orthogonal_vectors(page, found)
    if "orthogonal_basis" in page.goals:
        goals.box(page, "orthogonal_basis")
    if page.wants("orthonormal_basis") and found.pivots:
        unit_vectors(page)
        goals.box(page, "orthonormal_basis")
    if page.is_whole and 1 < len(found.pivots) <= ALL_PRODUCTS:
        page.heading("Checks")
        page.show(*(equal(page.facts.dot(*pair), ZERO) for pair in combinations(page.columns_of(U), 2)))


def orthogonal_vectors(page: Page, found: Orthogonalised) -> None:
    noun = "function" if page.problem.holds_functions else "vector"
    page.heading(f"Orthogonal {noun}s")
    page.let(U.key, found.U)
    if page["A"].n > STEPWISE:
        page.say(f"From each {noun}, subtract its projections onto those already found. The results are the columns of")
        page.show(page.stated(U, "plain"))
        page.because(*_is_orthogonal_basis(page.facts))
        return
    given = page.columns_of(A)
    if page.problem.kind != "gram_schmidt":
        page.say("Start from the columns {} of {A}.", Letter("a_j"))
    if _are_orthogonal(page, given):
        page.say(f"The {noun}s are orthogonal already, so Gram–Schmidt leaves them as they are:")
        for pair in combinations(given, 2):
            page.show(page.dot_worked(*pair))
        page.show(*(equal(u, a) for u, a in zip(page.columns_of(U), given)))
        return
    if len(given) > 1:
        page.say(f"From each {noun}, subtract its projections onto those already found.")
    vectors = page.columns_of(U) if found.pivots else []
    for j, a in enumerate(given):
        kept = vectors[: sum(pivot < j for pivot in found.pivots)]
        chain = _without_projections(page, a, kept)
        if j in found.pivots:
            page.show(page.stated(vectors[len(kept)], *chain, page.vectors))
        else:
            cause = "Nothing is left of {}. It depends on those before it" if kept else "{} is zero"
            page.say(cause + ", and is dropped:", a)
            # Dependent functions cancel though their coefficients do not, so there it is the length that is zero.
            length = page.facts.dot(chain[0], chain[0])
            page.show(equal(length, ZERO) if page.problem.holds_functions else equal(*chain, ZERO))


def dot_products(page: Page, u: Name, v: Term) -> None:
    """The two inner products in the projection of v onto u. Integrals, and the full detail, work them."""
    new = [pair for pair in dict.fromkeys([(u, v), (u, u)]) if page.facts.dot(*pair) not in page.known]
    page.known.update(page.facts.dot(*pair) for pair in new)
    if page.detail == "full" or page.problem.holds_functions and page["A"].n <= ALL_PRODUCTS:
        for pair in new:
            page.show(page.dot_worked(*pair))
    elif new:
        page.show(*(page.stated(page.facts.dot(*pair)) for pair in new))


def unit_vectors(page: Page) -> None:
    page.heading("Unit functions" if page.problem.holds_functions else "Unit vectors")
    if page["A"].n > STEPWISE:
        page.say("Divide each by its length.")
        page.because(*scaled_columns(page.facts))
        return
    vectors = page.columns_of(U)
    scaled = [_whole(page, u) for u in vectors]
    is_scaled = any(not whole.matrix.equals(page[u.key]) for u, whole in zip(vectors, scaled))
    page.say(
        "Divide each by its length." + (" Scaling it to whole numbers first changes nothing." if is_scaled else "")
    )
    for u, q, whole in zip(vectors, page.columns_of(Q), scaled):
        if page.problem.holds_functions or page.detail == "full" and whole.matrix.equals(page[u.key]):
            dot_products(page, u, u)
        elif page.detail == "full":
            page.show(page.squares_worked(whole))
        numbers = page.over(whole, page.root(page.facts.norm_squared(whole)))
        page.show(equal(q, u / Root(page.facts.norm_squared(u)), numbers))


def scaled_columns(facts: Facts) -> list[Claim]:
    """That each orthogonal vector is a positive multiple of its column of Q."""
    scales = facts.dot(Q, U)
    return [equal(U, Q * Group(scales)), Staircase(scales), Staircase(scales.H)]


def _is_orthogonal_basis(facts: Facts) -> list[Claim]:
    """Each vector is perpendicular to the columns before its own, and to the other vectors."""
    squares = facts.dot(U, U)
    return [Staircase(facts.dot(U, A)), Staircase(squares)]


def _are_orthogonal(page: Page, given: list[Name]) -> bool:
    return 1 < len(given) <= ALL_PRODUCTS and page[U.key].equals(page["A"])


def _without_projections(page: Page, a: Name, kept: list[Name]) -> list[Term]:
    """The formula for what is left of a, and that formula with its numbers put in."""
    formula: Term = a
    numbers: Term = page.written(a, page.vectors)
    for u in kept:
        if page.detail == "full" or page["A"].n <= ALL_PRODUCTS:
            dot_products(page, u, a)
        share = page.facts.dot(u, a) / page.facts.dot(u, u)
        formula -= share * u
        numbers -= page.written(share) * page.written(u, page.vectors)
    return [formula, numbers] if kept and all(is_followable(page[u.key]) for u in kept) else [formula]


def _whole(page: Page, u: Name) -> Value:
    vector = page[u.key]
    is_scalable = isinstance(vector, RationalMat) and not page.problem.holds_functions
    return Value(cleared(vector) if is_scalable else vector, page.vectors)
