"""The arithmetic of matrices as it is shown: products, row reduction, inversion and back substitution."""

from itertools import combinations_with_replacement

from exactproj.algebra.rank import RankFactors
from exactproj.algebra.row_reduction import row_operations
from exactproj.derive.page import FOLLOWABLE, Page, is_followable
from exactproj.exact import build
from exactproj.exact.factoring import size
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Reduces, RowOperation, RowStep, equal
from exactproj.proof.document import Display, Folded
from exactproj.proof.terms import Blocks, Form, Identity, Inverse, Name, Negative, Term, Value

ENTRYWISE = 4  # columns, up to which the full detail works each entry of a product
STEPWISE = 12  # rows; the operations on more would fill a book


def reduce(page: Page, left: Term, right: Term | None = None) -> Mat:
    """One arrow to the reduced form of a consistent system. Returns its solution with free variables 0."""
    M = page.value(left)
    whole, factors = M.beside(page.value(right)) if right else M, RankFactors(M)
    forward = build.selection(M.m, range(factors.rank)) @ factors.core.inverse
    forward = forward @ build.selection(M.m, factors.rows).T
    backward = factors.C @ build.selection(M.m, range(factors.rank)).T
    reduced, before = forward @ whole, _augmented(whole, M.n, page.plain)
    page.show(
        equal(Blocks(((left, right),), augmented=True) if right else left, before),
        Reduces(before, _augmented(reduced, M.n), forward, backward),
    )
    if page.detail == "full":
        _each_operation(page, whole, M.n)
    return build.selection(M.n, factors.columns) @ reduced.take(range(factors.rank), range(M.n, whole.n))


def product(page: Page, left: Name, right: Term) -> None:
    """Works out the inner products of the columns of two matrices, unless the page has done so."""
    if (term := page.facts.dot(left, right)) in page.known:
        return
    page.known.add(term)
    (m, n), columns = page[left.key].shape, page.value(right).n
    if page.detail == "full" and m <= FOLLOWABLE and max(n, columns) <= ENTRYWISE and is_followable(page[left.key]):
        lefts = [left] if n == 1 else page.columns_of(left)
        pairs = combinations_with_replacement(lefts, 2) if right == left else ((u, right) for u in lefts)
        for pair in pairs:
            page.show(page.dot_worked(*pair))
        if n == 1:
            return
    page.show(page.worked(term, form="plain"))


def invert(page: Page, term: Term) -> Inverse:
    """Finds the inverse on the page, unless it has been found. The 2×2 formula is used where it applies."""
    M, inverted = page.value(term), page.inverse(term)
    if Inverse(term) in page.known:
        return inverted
    page.known.add(Inverse(term))
    if M.n == 2 and sum(map(size, M.entries())) <= 48:
        (a, b), (c, d) = ([Value(M.take([i], [j])) for j in range(2)] for i in range(2))
        adjugate = page.written(Blocks(((d, Negative(b)), (Negative(c), a))), "plain")
        page.say("To invert {}, swap its diagonal, negate the other two entries, and divide by the determinant:", term)
        page.show(page.stated(inverted, adjugate / (a * d - b * c)))
        return inverted
    if M.n > 1 and is_followable(M):
        page.say("To invert {}, reduce it to the identity with the identity beside it:", term)
        reduce(page, term, Identity(M.n))
    page.show(page.stated(inverted))
    return inverted


def back_substitute(page: Page, triangle: Term, right: Term) -> None:
    """Each entry of x̂ from those below it."""
    T, c = page.value(triangle), page.value(right)
    if T.m < T.n:
        page.say("Solve from the last row up, and take the shortest solution.")
        return
    page.say("Solve from the last row up.")
    if not (all(map(is_followable, (T, c, page["x_hat"]))) and c.n == 1):
        return
    entries = let_coefficients(page)
    for j in reversed(range(T.n)):
        top: Term = Value(c.take([j]))
        for k in (k for k in range(j + 1, T.n) if T[j, k]):
            top -= Value(T.take([j], [k])) * page.written(entries[k])
        page.show(page.stated(entries[j], top / Value(T.take([j], [j])) if T[j, j] - 1 else top))


def let_coefficients(page: Page) -> list[Name]:
    """Gives each entry of x̂ a name of its own."""
    rows = enumerate(page["x_hat"].T.columns(), page.problem.first_index)
    entries = [page.let(f"x_hat_{j}", row.T) for j, row in rows]
    page.because(equal(Name("x_hat"), Blocks(tuple((entry,) for entry in entries))))
    return entries


def _augmented(M: Mat, width: int, form: Form = "plain") -> Term:
    if width == M.n:
        return Value(M, form)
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
