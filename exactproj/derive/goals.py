"""The values that a page was asked for, and the box that each ends in."""

from exactproj.derive.page import Page, joined, text
from exactproj.proof.claims import Assigned, Combination, General, Rank, equal
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.definitions.least_squares import FreeDirections
from exactproj.proof.document import Math, Text
from exactproj.proof.facts import A, N, x
from exactproj.proof.terms import ZERO, Name, Part, Term, Value
from exactproj.topics import TOPICS
from exactproj.topics.records import Form

LISTED = 12  # vectors or unknowns that a box lists one by one


def reach(page: Page, name: str, *steps: Term) -> None:
    """Shows the steps to a value. It stands at their end, or in a box of its own if it is a goal."""
    term = _term(page, name)
    if name not in page.goals:
        page.show(page.stated(term, *steps, "plain" if term == x else "factored", decimals=name in ("distance", "sse")))
        return
    if not all(isinstance(step, Value) for step in steps):
        page.show(equal(term, *steps))
    box(page, name)


def work(page: Page, name: str, formula: Term) -> None:
    """The same, where the steps are a formula and then that formula with its numbers put in."""
    reach(page, name, *page.worked(formula).terms[:-1])


def box(page: Page, name: str) -> None:
    page.reached.add(name)
    output, term = TOPICS[page.problem.kind].named[name], _term(page, name)
    if name == "null_basis":
        _general_solution(page)
    elif output.form is Form.BASIS:
        _basis(page, Name(output.key or name))
    elif output.form is Form.FUNCTION:
        page.box(combination(page))
        if (
            page.detail == "answer"
            and page.problem.kind == "fit"
            and page.has(Dimension)
            and len(page.pivots) < page["x_hat"].m
        ):
            page.say("Many curves fit equally well, and this one has the shortest vector of coefficients.")
    elif term == x and 0 < len(page.problem.unknowns) <= LISTED and page["x_hat"].n == 1:
        page.box(*(Assigned(j, page.written(Part(x, j, None))) for j in range(page["x_hat"].m)))
    else:
        page.box(page.stated(term, "plain" if term == x or name in ("AtA", "Atb") else "factored", decimals=True))
    if name == "x_hat" and page.has(FreeDirections) and page["null_basis"].n and "null_basis" not in page.reached:
        box(page, "null_basis")


def box_the_rest(page: Page) -> None:
    for name in page.goals:
        if name not in page.reached:
            box(page, name)


def close_the_problem(page: Page) -> None:
    """Ends its statement, with what to hand in if that was asked for by name."""
    if not page.is_whole:
        page.blocks.append(_request(page))
    page.end_of_problem = len(page.blocks)


def _request(page: Page) -> Text:
    named, parts = TOPICS[page.problem.kind].named, list[str | Math]()
    template, _ = joined(page.goals)
    for before, name in zip(("Give " + template).split("{}"), page.goals):
        words = named[name].words or (name.replace("_", " ") if named[name].is_statistic else "")
        parts += [before, *text(words).parts] if words else [before, _term(page, name)]
    return Text((*parts, "."))


def products(page: Page) -> tuple[Term, Term]:
    """AᴴWA and AᴴWb. A problem that starts from its Gram matrix has no A."""
    return (page.facts.dot(A, A), page.facts.dot(A, page.target)) if page.problem.A else (Name("G"), Name("c"))


def normal_equations(page: Page) -> tuple[Term, Term]:
    """Their matrix and their right side."""
    gram, right = products(page)
    return gram + page.facts.penalty(page["x_hat"].m) if page.problem.ridge else gram, right


def _term(page: Page, name: str) -> Term:
    if name in ("AtA", "Atb"):
        gram, right = products(page)
        return gram if name == "AtA" else right
    return Name(TOPICS[page.problem.kind].named[name].key or name)


def _basis(page: Page, basis: Name) -> None:
    if not page[basis.key].n:
        page.say("The space holds only zero, so its basis is empty.")
    elif page[basis.key].n > LISTED and not page.problem.holds_functions:
        page.box(page.stated(basis, "plain"))
    else:
        form = "factored" if basis.key == "Q" and not page.problem.holds_functions else page.vectors
        page.box(*(page.stated(v, form) for v in page.columns_of(basis)))


def _general_solution(page: Page) -> None:
    if page.facts.in_balls or not page["null_basis"].n:
        page.say("The solution is unique.")
        return
    claim_shortest(page)
    if page["x_hat"].n > 1:
        page.say("That is the shortest solution. Each column fits equally well with any combination added of those of")
        page.box(page.stated(N, "plain"))
        return
    free = "any value of the free variable" if page["null_basis"].n == 1 else "any values of the free variables"
    page.say(f"That is the shortest solution. All of these fit equally well, for {free}:")
    page.box(General(page.written(x, "plain"), page.written(N, "plain")))


def combination(page: Page) -> Combination:
    """The function that was found."""
    return Combination(page.written(x), page.problem.basis)


def claim_shortest(page: Page) -> None:
    """x̂ is perpendicular to every direction in which it is free to move."""
    page.because(Rank(N, page.facts.found(FreeDirections).null_basis_witness), equal(N.H * x, ZERO))
