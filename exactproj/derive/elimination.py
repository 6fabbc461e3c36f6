"""Row reduction and inversion, as they are shown."""

from exactproj.algebra.rank import RankFactors, inverse
from exactproj.algebra.row_reduction import row_operations
from exactproj.derive.page import Page
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import size
from exactproj.proof.claims import Reduces, RowOperation, RowStep, equal
from exactproj.proof.document import Display, Folded
from exactproj.proof.terms import Blocks, Form, Inverse, Negative, Term, Value

STEPWISE = 12  # rows; the operations on more would fill a book


def reduce_augmented(page: Page, left: Term, right: Term) -> tuple[RankFactors, Mat]:
    """One arrow to the reduced form of a consistent system. Returns its solution with free variables 0."""
    M, c = page.value(left), page.value(right)
    factors = RankFactors(M)
    forward = build.selection(M.m, range(factors.rank)) @ inverse(factors.core)
    forward = forward @ build.selection(M.m, factors.rows).T
    backward = factors.C @ build.selection(M.m, range(factors.rank)).T
    whole = M.beside(c)
    reduced = forward @ whole
    before = _augmented(whole, M.n, page.plain)
    page.show(
        equal(Blocks(((left, right),), augmented=True), before),
        Reduces(before, _augmented(reduced, M.n), forward, backward),
    )
    if page.detail == "full":
        _each_operation(page, whole, M.n)
    pivots = reduced.take(range(factors.rank), range(M.n, whole.n))
    return factors, build.selection(M.n, factors.columns) @ pivots


def invert(page: Page, term: Term) -> Inverse:
    """Shows the inverse, by the 2×2 formula where it applies."""
    M, inverted = page.value(term), page.inverse(term)
    if M.n == 2 and sum(map(size, M.entries())) <= 48:
        (a, b), (c, d) = ([Value(M.take([i], [j])) for j in range(2)] for i in range(2))
        adjugate = page.written(Blocks(((d, Negative(b)), (Negative(c), a))), "plain")
        page.say("Swap the diagonal, negate the other two entries, and divide by the determinant:")
        page.show(page.stated(inverted, adjugate / (a * d - b * c)))
        return inverted
    if page.detail == "full" and M.n > 1:
        page.say("Reduce the matrix to the identity, with the identity beside it:")
        _each_operation(page, M.beside(build.identity(M.n)), M.n)
    page.show(page.stated(inverted))
    return inverted


def _augmented(M: Mat, width: int, form: Form = "plain") -> Term:
    halves = M.take(None, range(width)), M.take(None, range(width, M.n))
    return Blocks((tuple(Value(half, form) for half in halves),), augmented=True)


def _each_operation(page: Page, M: Mat, width: int) -> None:
    if M.m > STEPWISE:
        page.say(f"Row operations are listed for at most {STEPWISE} rows.")
        return
    steps, before = [], _augmented(M, width)
    for stage in row_operations(M, width):
        operations = tuple(
            RowOperation(i, j, None if factor is None else build.scalar(factor)) for i, j, factor in stage.operations
        )
        after = _augmented(stage.result, width)
        steps.append(RowStep(before, after, operations))
        before = after
    if steps:
        page.blocks.append(Folded("The row operations", (Display(tuple(steps)),)))
