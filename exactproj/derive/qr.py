"""Gram–Schmidt as books do it: orthogonal vectors first, and square roots last."""

from exactproj.algebra.gram_schmidt import Factorisation
from exactproj.algebra.rank import cleared
from exactproj.derive.page import Page, is_followable
from exactproj.derive.projector import inner_product
from exactproj.exact.rational import RationalMat
from exactproj.proof.claims import Claim, Staircase, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.facts import A, Facts, Q, R
from exactproj.proof.terms import ZERO, Blocks, Group, Letter, Name, Root, Term, Value

STEPWISE = 12  # columns that are worked one by one


def narrate(page: Page, found: Factorisation) -> None:
    page.heading("The problem")
    page.say("Factor {A} into {Q}, with orthonormal columns, times a triangular {R}, where")
    page.show(page.stated(A, "plain"))
    inner_product(page)
    if not found.whole.pivots:
        page.say("Since {}, no column survives: {Q} has no columns and {R} has no rows.", equal(A, ZERO))
        return
    if page.detail != "answer":
        steps(page, found)
    page.box(Q)
    page.box(R)
    if page.detail != "answer":
        page.heading("Checks")
        page.say("By exact arithmetic:")
        page.show(orthonormality(page.facts, Q), equal(Q * R, A))


def steps(page: Page, found: Factorisation) -> None:
    page.heading("Orthogonal vectors")
    page.say("From each column {} of {A}, subtract its projections onto the vectors already found.", Letter("a_j"))
    if page["A"].n > STEPWISE:
        page.say("The results are the columns of")
        page.show(page.stated(page.let("orthogonal_basis", found.U), "plain"))
        page.because(*([] if page.problem.kind == "qr" else scaled_columns(page.facts)))
    else:
        _normalise(page, _orthogonalise(page, found))
    page.say(
        "The {} are the columns of {Q}, and {} holds the coefficients.",
        Letter("q_j"),
        equal(R, page.facts.dot(Q, A)),
    )


def scaled_columns(facts: Facts) -> list[Claim]:
    """That each orthogonal vector is a positive multiple of its column of Q."""
    U = Name("orthogonal_basis")
    scales = Q.H * facts.weighted(U)
    return [equal(U, Q * Group(scales)), Staircase(scales), Staircase(scales.H)]


def _orthogonalise(page: Page, found: Factorisation) -> list[Name]:
    weighted, kept = page.facts.weighted, list[Name]()
    columns = [page.let(f"a_{j + 1}", column) for j, column in enumerate(page["A"].columns())]
    page.because(equal(A, Blocks((tuple(columns),))))
    for j, a in enumerate(columns):
        formula: Term = a
        numbers: Term = page.written(a, "plain")
        for u in kept:
            share = (u.H * weighted(a)) / (u.H * weighted(u))
            formula -= share * u
            numbers -= page.written(share) * page.written(u, "plain")
        chain = [formula, *([numbers] if kept and all(is_followable(page[u.key]) for u in kept) else [])]
        if j in found.whole.pivots:
            kept.append(page.let(f"u_{len(kept) + 1}", found.U.column(len(kept)).lowest_terms()))
            page.show(page.stated(kept[-1], *chain, "plain"))
        else:
            page.say("Nothing is left of {}. It depends on the columns before it, and is dropped:", a)
            page.show(equal(*chain, ZERO))
    return kept


def _normalise(page: Page, vectors: list[Name]) -> None:
    page.heading("Unit vectors")
    page.say("Divide each vector by its length. Scaling it to whole numbers first changes nothing.")
    units = []
    for k, u in enumerate(vectors):
        units.append(page.let(f"q_{k + 1}", page["Q"].column(k)))
        vector = page[u.key]
        whole = Value(cleared(vector) if isinstance(vector, RationalMat) else vector, "plain")
        length = Root(page.written(page.facts.norm_squared(whole)))
        page.show(equal(units[-1], u / Root(page.facts.norm_squared(u)), whole / length))
    page.because(equal(Q, Blocks((tuple(units),))))
