"""The routes to x̂. Each ends in a claim that what it found is the x̂ of the answer."""

from collections.abc import Callable

from exactproj.algebra.gram_schmidt import Factorisation
from exactproj.algebra.svd import Decomposition
from exactproj.derive import pseudoinverse, qr
from exactproj.derive import svd as svd_steps
from exactproj.derive.elimination import invert, reduce_augmented
from exactproj.derive.page import FOLLOWABLE, Page
from exactproj.derive.projector import rank_claim
from exactproj.errors import counted
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof.claims import Descending, Rank, Staircase, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.definitions.least_squares import Coefficients, FreeDirections
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, C, N, Q, R, b, d, pinv, ridge, x
from exactproj.proof.terms import ZERO, Blocks, Identity, Letter, Name, Term, Value

Route = Callable[[Page], None]

REDUCIBLE = 60  # unknowns; beyond this the witnesses of a row reduction cost more than solving


def normal_equations(page: Page) -> tuple[Term, Term]:
    """Their matrix and right side. A problem that starts from its Gram matrix has no A."""
    left = page.facts.adjoint(A)
    gram, right = (left * A, left * b) if page.problem.A else (Name("G"), Name("c"))
    return gram + ridge * Identity(page["x_hat"].m) if page.problem.ridge else gram, right


def normal(page: Page) -> None:
    if page["x_hat"].m > REDUCIBLE:
        page.heading("The solution")
        page.say("Eliminating in the {} normal equations gives", f"{page['x_hat'].m:,}")
    elif _has_orthogonal_columns(page):
        _dot_products(page)
    elif page.problem.C:
        _products(page)
        _bordered(page)
    else:
        _products(page)
        page.say("Row-reduce the augmented matrix:")
        factors, particular = reduce_augmented(page, *normal_equations(page))
        if 0 < factors.rank < factors.M.n:
            _shortest(page, page.let("x_0", particular))
    conclude(page)


def by_inverse(page: Page) -> None:
    witness = page.facts.found(Coefficients).system(page.facts)[1]
    if len(witness.rows) < page["x_hat"].m:
        page.say(
            "The columns are dependent, so {} has no inverse. Row reduction still works.", normal_equations(page)[0]
        )
    if len(witness.rows) < page["x_hat"].m or page["x_hat"].m == 1:
        return normal(page)
    _products(page)
    M, right = normal_equations(page)
    page.heading("The inverse")
    inverse = invert(page, M)
    if page.problem.A:
        mapping = inverse * page.facts.adjoint(A)
        page.say("The matrix that maps {b} to {x_hat} is")
        page.show(page.worked(mapping))
        page.say("Apply it to {b}:")
        page.show(equal(x, mapping * b, page.written(mapping) * page.written(b, "plain")))
    else:
        page.show(equal(x, inverse * right))
    return conclude(page)


def by_pseudoinverse(page: Page, inverse: Mat) -> None:
    page.let("pinv", inverse)
    page.heading("The pseudoinverse")
    pseudoinverse.form(page)
    page.show(page.stated(pinv))
    page.say("It maps {b} to the shortest solution of the normal equations:")
    page.show(equal(*page.worked(x, pinv * b).terms[:-1]))
    conclude(page)


def by_qr(page: Page, found: Factorisation) -> None:
    if found.whole.pivots:
        page.let("Q", found.Q)
        page.because(Staircase(page.let("R", found.R)))
        qr.steps(page, found)
        page.show(page.stated(Q), page.stated(R))
        page.heading("Back substitution")
        right = page.facts.dot(Q, b)
        page.say(
            "With {} and {}, the normal equations become the triangular system {}:",
            equal(A, Q * R),
            orthonormality(page.facts, Q),
            equal(R * x, right),
        )
        page.show(equal(page.written(R) * x, page.written(right)))
        many = len(found.whole.pivots) < page["A"].n
        page.say("Solve from the last row up" + (", and take the shortest solution:" if many else ":"))
    conclude(page)


def by_svd(page: Page, found: Decomposition, inverse: Mat) -> None:
    U, S, V = page.let("U", found.U), page.let("S", found.S), page.let("V", found.V)
    orthonormal = (orthonormality(page.facts, M) for M in (U, V))
    page.because(equal(A, U * S * V.H), *orthonormal, Descending(S, Name("rank")))
    svd_steps.steps(page, found)
    svd_steps.factors(page, boxed=False)
    page.heading("The solution")
    inverted = svd_steps.pseudoinverse(page, found, inverse)
    page.show(equal(x, V * inverted * U.H * b, page.written(pinv) * page.written(b, "plain")))
    conclude(page)


def conclude(page: Page) -> None:
    if page.problem.kind == "solve":
        page.box(x, "plain")
    else:
        page.show(page.stated(x, "plain", decimals=page.problem.kind != "project"))
    if page.problem.kind != "project":
        other_solutions(page)


def other_solutions(page: Page) -> None:
    if not page.has(FreeDirections):
        if len(page.pivots) < page["x_hat"].m and page.problem.is_plain:
            page.say("This is the shortest of many solutions, since {}.", rank_claim(page))
        return
    count = page["null_basis"].n
    if not count:
        return
    taken = {symbol.name for symbol in page.problem.numbers.parameters}
    t = Letter(next(letter for letter in ("t", "s", "tau", "t_free") if letter not in taken))
    free, what = (t * N, "any number {}") if count == 1 else (N * t, f"any vector {{}} of {count} numbers")
    page.because(Rank(N, page.facts.found(FreeDirections).null_basis_witness), equal(N.H * x, ZERO))
    page.say(f"This is the shortest solution. For {what}, {{}} fits equally well, where", t, x + free)
    page.show(page.stated(N, "plain"))


def _products(page: Page) -> None:
    M, right = normal_equations(page)
    page.heading("The normal equations")
    if not page.problem.A:
        page.show(page.stated(Name("G"), "plain"), page.stated(right, "plain"))
    else:
        page.show(page.worked(page.facts.dot(A, A), form="plain"))
        page.show(page.worked(right, form="plain"))
    if page.problem.ridge:
        page.show(page.stated(M, "plain"))


def _has_orthogonal_columns(page: Page) -> bool:
    if not page.problem.is_plain or not page.problem.A or page["A"].n > FOLLOWABLE:
        return False
    G = page.value(normal_equations(page)[0])
    return all(bool(G[i, j]) == (i == j) for i in range(G.n) for j in range(i + 1))


def _dot_products(page: Page) -> None:
    weighted, n = page.facts.weighted, page["A"].n
    page.heading("Dot products")
    if n == 1:
        page.say("With a single column, the normal equation is one division:")
        top, bottom = A.H * weighted(b), A.H * weighted(A)
        page.show(page.worked(top), page.worked(bottom))
        page.show(equal(x, top / bottom, page.written(top) / page.written(bottom)))
        return
    columns = [page.let(f"a_{j}", column) for j, column in enumerate(page["A"].columns(), page.problem.first_index)]
    page.because(equal(A, Blocks((tuple(columns),))))
    page.say("The columns {} of {A} are orthogonal, so the normal equations separate:", Letter("a_j"))
    page.show(page.stated(A.H * weighted(A), "plain"))
    entries = [page.let(f"x_hat_{j + page.problem.first_index}", page["x_hat"].take([j])) for j in range(n)]
    page.because(equal(x, Blocks(tuple((entry,) for entry in entries))))
    for a, entry in zip(columns, entries):
        top, bottom = a.H * weighted(b), a.H * weighted(a)
        page.show(page.stated(entry, top / bottom, page.written(top) / page.written(bottom)))


def _bordered(page: Page) -> None:
    M, right = normal_equations(page)
    count = page["C"].m
    system = Blocks(((M, C.H), (C, Value(build.zeros(count, count), "plain"))))
    K, r = page.let("K", system), page.let("r", Blocks(((right,), (d,))))
    page.heading("The bordered system")
    page.show(equal(K, system), equal(r, Blocks(((right,), (d,)))))
    page.say("Row-reduce, to solve for {x_hat} and {mu} together:")
    reduce_augmented(page, K, r)
    page.because(equal(K * Blocks(((x,), (Name("mu"),))), r))
    page.show(page.stated(Name("mu"), "plain"))


def _shortest(page: Page, particular: Name) -> None:
    M, right = normal_equations(page)
    count = page["null_basis"].n
    page.say(
        f"With {counted(count, 'free variable')} there are many solutions. Setting "
        f"{'it' if count == 1 else 'them'} to zero gives one, {{}}, and "
        f"{'{null_basis} spans' if count == 1 else 'the columns of {null_basis} span'} the solutions of {{}}:",
        particular,
        Posed(M * Letter("x"), ZERO),
    )
    page.because(equal(M * particular, right), equal(M * N, ZERO))
    page.show(page.stated(particular, "plain"), page.stated(N, "plain"))
    page.say("The shortest has no part along {null_basis}, so take that part away:")
    if count == 1:
        share = (N.H * particular) / (N.H * N)
        put_in = page.written(particular, "plain") - page.written(share) * page.written(N, "plain")
        page.show(equal(x, particular - share * N, put_in))
    else:
        page.show(equal(x, particular - N * page.inverse(N.H * N) * N.H * particular))
