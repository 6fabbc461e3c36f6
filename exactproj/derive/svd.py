"""The singular value decomposition, from the eigenvectors of AᴴA."""

from exactproj import deferred_sympy as sp
from exactproj.algebra.rank import cleared
from exactproj.algebra.svd import Decomposition
from exactproj.derive import goals
from exactproj.derive.elimination import product, reduce
from exactproj.derive.page import Page, is_followable
from exactproj.exact import build
from exactproj.exact.field import Number, Scalar
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.proof.claims import Characteristic, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.document import Math, Posed
from exactproj.proof.facts import A, S, U, V, pinv
from exactproj.proof.terms import ZERO, Blocks, Group, Identity, Letter, Name, NormSquared, Part, Root, Value

STEPWISE = 12  # vectors that are shown one by one


def narrate(page: Page, found: Decomposition, inverse: Mat | None) -> None:
    page.heading("The problem")
    page.say(
        "Factor {A} as {}, with orthonormal columns in {U} and {V}, and the singular values "
        "descending along the diagonal of {S}, where",
        U * S * V.H,
    )
    page.show(page.stated(A, "plain"))
    goals.close_the_problem(page)
    if page.detail != "answer":
        steps(page, found)
    for M in (M for M in (U, S, V) if M.key in page.goals):
        page.reached.add(M.key)
        page.box(factor(page, M))
    if page.detail == "answer" or not page.is_whole:
        return
    page.heading("Checks")
    page.say("By exact arithmetic:")
    orthonormal = (orthonormality(page.facts, M) for M in (U, V))
    page.show(equal(A, U * S * V.H), *orthonormal)
    if inverse and found.rank:
        pseudoinverse(page, found, inverse)


def steps(page: Page, found: Decomposition) -> None:
    page.heading("The singular values")
    page.say("They are the square roots of the eigenvalues of {}.", A.H * A)
    product(page, A, A)
    if page["A"].n <= 2 * STEPWISE:
        page.show(Characteristic(A.H * A, build.vector(found.polynomial)))
    if max(page["U"].n, page["V"].n) > STEPWISE:
        page.say("The columns of {V} are unit eigenvectors, and {} gives those of {U}.", equal(A * V, U * S))
        return
    for k, eigenvalue in enumerate(found.eigenvalues[: min(page["A"].shape)], 1):
        value, sigma = page.let(f"lambda_{k}", build.scalar(eigenvalue)), page.let(f"sigma_{k}", Part(S, k - 1, k - 1))
        page.because(equal(sigma, Part(S, k - 1, k - 1)))
        page.show(page.stated(value, decimals=True), page.stated(sigma, Root(value), decimals=True))
    is_route = page.problem.kind != "svd"
    if is_route or page.wants("U", "V"):
        _right_vectors(page, found)
    if is_route or page.wants("U"):
        _left_vectors(page, found)
    if is_route or page.is_whole:
        page.heading("The factors")


def factor(page: Page, name: Name) -> Math:
    M, letter = page[name.key], name.key.lower()
    if f"{letter}_1" in page.facts.letters and any(map(_is_nested, M.entries())):
        return equal(name, Blocks((tuple(page.columns_of(name)),)), page.written(name, "decimal"))
    return page.stated(name, "plain", decimals=True)


def _right_vectors(page: Page, found: Decomposition) -> None:
    gram, n = A.H * A, page["A"].n
    page.heading("The columns of {V}")
    page.say(
        "Each is an eigenvector {} scaled to length 1; for a repeated eigenvalue, choose them orthogonal.",
        Letter("w_j"),
    )
    for k, (direction, v) in enumerate(zip(found.directions, page.columns_of(V))):
        w = page.let(f"w_{k + 1}", direction)
        matrix = Group(gram - Name(f"lambda_{k + 1}") * Identity(n)) if k < found.rank else A
        is_new = not k or found.eigenvalues[k] - found.eigenvalues[k - 1]
        if is_new and n > 1 and _is_reducible(page.value(matrix)):
            reduce(page, matrix.term if isinstance(matrix, Group) else matrix)
        page.show(equal(matrix * w, ZERO), page.stated(w, "plain"))
        _normalise(page, v, w)


def _left_vectors(page: Page, found: Decomposition) -> None:
    page.heading("The columns of {U}")
    us = page.columns_of(U)
    if found.rank:
        page.say("{A} maps each {} to a vector whose length is the singular value:", Letter("v_j"))
    for k in range(found.rank):
        w, v, sigma = (Name(f"{letter}_{k + 1}") for letter in ("w", "v", "sigma"))
        image = page.written(A * w, "plain")
        if page.detail == "full":
            page.show(page.worked(A * w, form="plain"))
        formula, by_w = (A * v) / sigma, (A * w) / (sigma * Root(NormSquared(w)))
        whole = Value(cleared(image.matrix), "plain") if isinstance(image.matrix, RationalMat) else image
        page.show(equal(us[k], formula, by_w, page.over(whole, page.root(NormSquared(whole)))))
    if found.completion:
        page.say("Orthogonal solutions of {} complete them:", Posed(A.H * Letter("z"), ZERO))
        if _is_reducible(page["A"]):
            reduce(page, A.H)
    for k, direction in enumerate(found.completion, found.rank):
        z = page.let(f"z_{k + 1}", direction)
        page.show(equal(A.H * z, ZERO), page.stated(z, "plain"))
        _normalise(page, us[k], z)


def pseudoinverse(page: Page, found: Decomposition, whole: Mat) -> None:
    """Shows that VΣ⁺Uᴴ is A⁺."""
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


def _is_nested(x: Scalar) -> bool:
    """Roots of roots, which read better in the columns above than in one matrix."""
    return isinstance(x, Number) and any(g.is_Pow and not g.base.is_Rational for g in x.support)


def _is_reducible(M: Mat) -> bool:
    """Whether a person would row-reduce it, as they would not with roots of cubics among its entries."""
    has_no_formula = (
        isinstance(x, Number) and any(not g.is_Pow and g is not sp.I for g in x.support) for x in M.entries()
    )
    return is_followable(M) and not M.is_zero() and not any(has_no_formula)


def _normalise(page: Page, unit: Name, w: Name) -> None:
    if page.detail == "full":
        page.show(page.dot_worked(w, w))
    page.show(equal(unit, w / Root(NormSquared(w)), page.over(page.written(w, "plain"), page.root(NormSquared(w)))))
