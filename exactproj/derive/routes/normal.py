"""The route through the normal equations. Every other route changes some of its steps."""

from exactproj.derive import goals, identities, subspaces
from exactproj.derive.elimination import invert, let_coefficients, product, reduce
from exactproj.derive.goals import normal_equations
from exactproj.derive.page import FOLLOWABLE, Page
from exactproj.errors import counted
from exactproj.exact import build
from exactproj.proof.claims import equal
from exactproj.proof.definitions.least_squares import Coefficients, FreeDirections, ProjectionMatrix
from exactproj.proof.document import Posed
from exactproj.proof.facts import A, C, G, N, P, b, c, d, e, origin, p, x
from exactproj.proof.terms import ZERO, Blocks, Group, Letter, Name, Part, Sum, Term, Value

REDUCIBLE = 60  # unknowns; beyond this the witnesses of a row reduction cost more than solving


class Route:
    needs_coefficients = True  # on the way to p

    def idea(self, page: Page) -> None:
        subspaces.span(page)
        page.heading("The idea")
        left, target = page.facts.adjoint(A), page.target
        page.say(
            "The error {} is shortest when it is perpendicular to the column space of {A}, that is, "
            "to every column. This gives the normal equations:",
            equal(e, target - A * x),
        )
        page.show(equal(left * Group(target - A * x), ZERO), equal(left * A * x, left * target))
        if len(page.pivots) == page["A"].n <= REDUCIBLE:
            inverse = page.inverse(left * A)
            page.say("The columns are independent, so {} is invertible, and", left * A)
            projection = [equal(p, A * x, P * b), equal(P, A * inverse * left)] if page.has(ProjectionMatrix) else []
            page.show(equal(x, inverse * left * target), *projection)

    def prepare(self, page: Page) -> None:
        """The steps that need no b."""
        subspaces.span(page)

    def coefficients(self, page: Page) -> None:
        if page["x_hat"].m > REDUCIBLE:
            page.heading("The solution")
            page.say("Eliminating in the {} normal equations gives", f"{page['x_hat'].m:,}")
        elif _is_diagonal(page):
            _separately(page)
        elif page.problem.C:
            products(page)
            _bordered(page)
        else:
            products(page)
            page.say("Row-reduce the augmented matrix:")
            particular = reduce(page, *normal_equations(page))
            if page.has(FreeDirections) and 0 < page["null_basis"].n < page["x_hat"].m:
                _shortest(page, page.let("x_0", particular))
        conclude(page)

    def projection(self, page: Page) -> None:
        goals.work(page, "projection", origin + A * x if page.problem.origin else A * x)

    def projector(self, page: Page) -> None:
        if page.proofs and not page.problem.b:
            page.say(
                "The projection of any {b} is a combination {} of the columns, chosen so that what "
                "is left of {b} is perpendicular to them all. Solving for the combination gives "
                "one matrix that serves every {b}.",
                A * Letter("x"),
            )
        onto_columns(page, subspaces.independent_columns(page))

    def checks(self, page: Page) -> None:
        page.heading("Checks")
        identities.on_these_numbers(page)
        identities.in_general(page)


class ByInverse(Route):
    def coefficients(self, page: Page) -> None:
        (M, right), n = normal_equations(page), page["x_hat"].m
        is_singular = len(page.facts.found(Coefficients).system(page.facts)[1].rows) < n
        if is_singular:
            page.say("The columns are dependent, so {} has no inverse. Row reduction still works.", M)
        if is_singular or n == 1:
            super().coefficients(page)
            return
        products(page)
        page.heading("The inverse")
        inverse = invert(page, M)
        if page.problem.A:
            mapping = inverse * page.facts.adjoint(A)
            page.say("The matrix that maps {} to {x_hat} is", page.target)
            page.show(page.worked(mapping))
            page.say("Apply it to {}:", page.target)
            page.show(equal(x, mapping * page.target, page.written(mapping) * page.written(page.target, "plain")))
        else:
            page.show(equal(x, inverse * right))
        conclude(page)


def conclude(page: Page) -> None:
    page.known.add(x)
    name = "coefficients" if page.problem.basis else "x_hat"
    if name in page.goals:
        goals.box(page, name)
    else:
        page.show(page.stated(x, "plain", decimals=page.problem.kind != "project"))
    if page.problem.kind == "project" or "null_basis" in page.reached:
        return
    if page.has(FreeDirections) and page["null_basis"].n and page.problem.basis:
        goals.claim_shortest(page)
        page.say("This is the shortest solution. It fits equally well with any combination added of the columns of")
        page.show(page.stated(N, "plain"))
    elif not page.has(FreeDirections) and len(page.pivots) < page["x_hat"].m and page.problem.is_plain:
        page.say("This is the shortest of many solutions, since {}.", subspaces.rank_claim(page))


def products(page: Page) -> None:
    """AᴴA and Aᴴb, as far as they are wanted."""
    page.heading("The normal equations")
    is_solved = page.wants(*set(page.goals) - {"AtA", "Atb", "rank"})
    for name, side, given in (("AtA", A, G), ("Atb", page.target, c)):
        if page.problem.A and (is_solved or name in page.goals):
            product(page, A, side)
        elif is_solved:
            page.show(page.stated(given, "plain"))
        if name in page.goals:
            goals.box(page, name)
    if page.problem.ridge and is_solved:
        page.show(page.stated(normal_equations(page)[0], "plain"))


def onto_columns(page: Page, M: Name) -> None:
    """P for a matrix with independent columns."""
    gram, left = page.facts.dot(M, M), page.facts.adjoint(M)
    product(page, M, M)
    if page[M.key].n == 1:
        page.say("For a single column, {} is a number:", gram)
        outer = page.written(M * left, "plain")
        goals.reach(page, "P", (M * left) / gram, outer / page.written(gram) if page.value.scalar(gram) - 1 else outer)
    elif page[M.key].n <= FOLLOWABLE and _has_diagonal_only(page, gram):
        page.say("The columns are orthogonal, so {P} is the sum of the projections onto each:")
        sum_of_projections(page, page.columns_of(M))
    else:
        goals.work(page, "P", M * invert(page, gram) * left)


def sum_of_projections(page: Page, vectors: list[Name]) -> None:
    outers, squares = [u * page.facts.adjoint(u) for u in vectors], [page.facts.dot(u, u) for u in vectors]
    formula = Sum(tuple(outer / square for outer, square in zip(outers, squares)))
    numbers = Sum(tuple(page.over(page.written(outer, "plain"), square) for outer, square in zip(outers, squares)))
    goals.reach(page, "P", formula, *([numbers] if page["P"].m <= FOLLOWABLE else []))


def _is_diagonal(page: Page) -> bool:
    is_short = page["x_hat"].m <= FOLLOWABLE or page.problem.interval
    return bool(page.problem.is_plain and is_short and _has_diagonal_only(page, normal_equations(page)[0]))


def _has_diagonal_only(page: Page, gram: Term) -> bool:
    M = page.value(gram)
    return all(bool(M[i, j]) == (i == j) for i in range(M.n) for j in range(i + 1))


def _separately(page: Page) -> None:
    """With orthogonal columns or functions, each coefficient is one division."""
    n, dot, target = page["x_hat"].m, page.facts.dot, page.target
    if not page.problem.A:
        page.heading("The coefficients")
        page.say("The functions are orthogonal, so {G} is diagonal, and each normal equation is one division:")
        shares = [page.over(page.written(Part(c, j, 0)), Part(G, j, j)) for j in range(n)]
        page.show(*(page.stated(entry, share) for entry, share in zip(let_coefficients(page), shares)))
        return
    page.heading("Dot products")
    if n == 1:
        page.say("With a single column, the normal equation is one division:")
        product(page, A, target)
        product(page, A, A)
        page.show(equal(x, dot(A, target) / dot(A, A), page.over(page.written(dot(A, target)), dot(A, A))))
        return
    columns = page.columns_of(A)
    page.say("The columns {} of {A} are orthogonal, so the normal equations separate:", Letter("a_j"))
    product(page, A, A)
    for a, entry in zip(columns, let_coefficients(page)):
        if page.detail == "full":
            page.show(page.dot_worked(a, target))
        page.show(page.stated(entry, dot(a, target) / dot(a, a), page.over(page.written(dot(a, target)), dot(a, a))))


def _bordered(page: Page) -> None:
    M, right = normal_equations(page)
    count = page["C"].m
    system = Blocks(((M, C.H), (C, Value(build.zeros(count, count), "plain"))))
    K, r = page.let("K", system), page.let("r", Blocks(((right,), (d,))))
    page.heading("The bordered system")
    page.show(equal(K, system), equal(r, Blocks(((right,), (d,)))))
    page.say("Row-reduce, to solve for {x_hat} and {mu} together:")
    reduce(page, K, r)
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
    if count == page["x_hat"].n == 1:
        if page.detail == "full" and not page.problem.W and not page.problem.interval:
            page.show(page.dot_worked(N, particular), page.dot_worked(N, N))
        share = (N.H * particular) / (N.H * N)
        put_in = page.written(particular, "plain") - page.written(share) * page.written(N, "plain")
        page.show(equal(x, particular - share * N, put_in))
    else:
        page.show(page.worked(N.H * N, form="plain"))
        page.show(equal(*page.worked(x, particular - N * invert(page, N.H * N) * N.H * particular).terms[:-1]))
