"""The singular value decomposition, from the eigenvectors of AᴴA."""

from exactproj.algebra.svd import Decomposition
from exactproj.derive.page import Page
from exactproj.exact import build
from exactproj.exact.field import Number, Scalar
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Characteristic, Equal, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.document import Display, Posed
from exactproj.proof.facts import A, S, U, V, pinv
from exactproj.proof.terms import ZERO, Blocks, Group, Letter, Name, NormSquared, Part, Root, Term

STEPWISE = 12  # vectors that are shown one by one


def narrate(page: Page, found: Decomposition, inverse: Mat | None) -> None:
    page.heading("The problem")
    page.say(
        "Factor {A} as {}, with orthonormal columns in {U} and {V}, and the singular values "
        "descending along the diagonal of {S}, where",
        U * S * V.H,
    )
    page.show(page.stated(A, "plain"))
    if page.detail != "answer":
        steps(page, found)
    factors(page, boxed=True)
    if page.detail == "answer":
        return
    page.heading("Checks")
    page.say("By exact arithmetic:")
    orthonormal = (orthonormality(page.facts, M) for M in (U, V))
    page.show(equal(A, U * S * V.H), *orthonormal)
    if inverse and found.rank:
        pseudoinverse(page, found, inverse)


def steps(page: Page, found: Decomposition) -> None:
    gram = A.H * A
    page.heading("The singular values")
    page.say("They are the square roots of the eigenvalues of")
    page.show(page.worked(gram, form="plain"))
    if page["A"].n <= 2 * STEPWISE:
        page.show(Characteristic(gram, build.vector(found.polynomial)))
    if max(page["U"].n, page["V"].n) > STEPWISE:
        page.say("The columns of {V} are unit eigenvectors, and {} gives those of {U}.", equal(A * V, U * S))
        return
    values, sigmas = [], []
    for k, eigenvalue in enumerate(found.eigenvalues[: min(page["A"].shape)]):
        values.append(page.let(f"lambda_{k + 1}", build.scalar(eigenvalue)))
        sigmas.append(page.let(f"sigma_{k + 1}", page["S"].take([k], [k])))
        page.because(equal(sigmas[k], Part(S, k, k)))
        page.show(page.stated(values[k], decimals=True), page.stated(sigmas[k], Root(values[k]), decimals=True))
    page.heading("The columns of {V}")
    page.say(
        "Each is an eigenvector {} scaled to length 1; for a repeated eigenvalue, choose them orthogonal.",
        Letter("w_j"),
    )
    vs = []
    for k, direction in enumerate(found.directions):
        w = page.let(f"w_{k + 1}", direction)
        vs.append(page.let(f"v_{k + 1}", page["V"].column(k)))
        eigen = equal(gram * w, values[k] * w) if k < found.rank else equal(A * w, ZERO)
        page.show(eigen, page.stated(w, "plain"), _normalised(page, vs[k], w))
    page.heading("The columns of {U}")
    us = [page.let(f"u_{k + 1}", column) for k, column in enumerate(page["U"].columns())]
    if found.rank:
        page.say("{A} maps each {} to a vector whose length is the singular value:", Letter("v_j"))
    for k in range(found.rank):
        w = Name(f"w_{k + 1}")
        image = page.written(A * w, "plain") / (sigmas[k] * Root(NormSquared(w)))
        page.show(equal(us[k], (A * vs[k]) / sigmas[k], image))
    if found.completion:
        page.say("Orthogonal solutions of {} complete them:", Posed(A.H * Letter("z"), ZERO))
    for k, direction in enumerate(found.completion, found.rank):
        z = page.let(f"z_{k + 1}", direction)
        page.show(equal(A.H * z, ZERO), page.stated(z, "plain"), _normalised(page, us[k], z))
    page.because(equal(U, Blocks((tuple(us),))), equal(V, Blocks((tuple(vs),))))
    page.heading("The factors")


def factors(page: Page, *, boxed: bool) -> None:
    for name, letter in ((U, "u"), (S, ""), (V, "v")):
        M = page[name.key]
        claim = page.stated(name, "plain", decimals=True)
        if letter and f"{letter}_1" in page.facts.letters and any(map(_is_nested, M.entries())):
            columns = Blocks((tuple(Name(f"{letter}_{k + 1}") for k in range(M.n)),))
            claim = equal(name, columns, page.written(name, "decimal"))
        page.blocks.append(Display((claim,), boxed))


def pseudoinverse(page: Page, found: Decomposition, whole: Mat) -> Term:
    """Shows that VΣ⁺Uᴴ is A⁺, and returns the name of Σ⁺."""
    sigmas = found.S.diagonal().entries()
    inverted = build.diagonal([1 / x if x else 0 for x in sigmas], found.S.n, found.S.m)
    inverse = page.let("S_plus", inverted)
    page.let("pinv", whole)
    page.because(
        equal(S * inverse * S, S),
        equal(inverse * S * inverse, inverse),
        equal(A.H * A * pinv, A.H),
        equal(Group(pinv * A).H, pinv * A),
    )
    page.say("Invert each non-zero singular value to get {}. The roots cancel in the pseudoinverse:", inverse)
    page.show(page.stated(pinv, V * inverse * U.H))
    return inverse


def _is_nested(x: Scalar) -> bool:
    """Roots of roots, which read better in the columns above than in one matrix."""
    return isinstance(x, Number) and any(g.is_Pow and not g.base.is_Rational for g in x.support)


def _normalised(page: Page, unit: Name, w: Name) -> Equal:
    return equal(unit, w / Root(page.written(NormSquared(w))))
