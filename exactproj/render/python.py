"""A derivation as a pytest file that needs only SymPy: a second opinion that trusts none of our code.

Where a textbook formula gives a value, the file computes it from the problem. Every other value is written out, and
held to its defining properties.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof import shapes
from exactproj.proof.claims import Claim, Rounds, equal
from exactproj.proof.definitions import properties
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.document import Heading, walk
from exactproj.proof.facts import A, Facts, b, origin, p, x
from exactproj.proof.gate import Checked
from exactproj.proof.problem import Problem
from exactproj.proof.terms import Inverse, Name, Term, Value, Variable
from exactproj.render.python_terms import Python
from exactproj.render.writer import Chapter

HEAD = '''"""Each step of a derivation, as an assertion on plain SymPy. Run it with pytest."""

from sympy import (CRootOf, Integer, Matrix, Rational, Symbol, conjugate, diag, eye, integrate, simplify, sqrt,
                   sympify, zeros)


def is_zero(x):
    """Rationals are compared exactly, and so are formulas in parameters. Other constants agree to 50 digits."""
    x = sympify(x)
    if x.is_Rational or x.free_symbols:
        return x == 0 or not x.is_Rational and (simplify(x) == 0 or x.equals(0) is True)
    return bool(abs(x.xreplace({root: root.n(120) for root in x.atoms(CRootOf)}).n(20, maxn=300)) < 1e-50)


def same(first, *others):
    """Whether all are equal. 0 stands for a zero matrix of any size."""
    gaps = [first if other == 0 else first - other for other in others]
    return all(is_zero(entry) for gap in gaps for entry in (gap if isinstance(gap, Matrix) else [gap]))


def assumed(name):
    return dict.fromkeys(["real", *SIGNS.get(name, [])], True)


def exact(text):
    """Every letter is real, and has the sign that the problem gives it."""
    value = sympify(text)
    return value.xreplace({s: Symbol(s.name, **assumed(s.name)) for s in value.free_symbols})


def integral(f, x, lower, upper):
    return integrate(f, (x, lower, upper), conds="none")


def reduced(M):
    return M.rref(iszerofunc=is_zero, simplify=True)[0]


def blocks(*rows):
    return Matrix.vstack(*(Matrix.hstack(*(Matrix([block]) for block in row)) for row in rows))


SIGNS = {}
'''


def as_tests(chapters: Sequence[Chapter]) -> str:
    pages = [(c.title, page) for c in chapters if c.checked for page in (c.checked, *c.checked.cases)]
    pages = [
        (title, page) for title, page in pages if page.document.facts.kind != "prove" or page.document.facts.values
    ]
    if not pages:
        raise InputError("there is nothing to test, since nothing here is a problem with numbers")
    tests = [_test(f"_{k}" if len(pages) > 1 else "", title, page) for k, (title, page) in enumerate(pages, 1)]
    return "\n\n".join([HEAD, *tests])


def _test(suffix: str, title: str, checked: Checked) -> str:
    facts, blocks = checked.document.facts, checked.document.blocks
    if facts.kind == "laws":
        facts = _instance(facts)
    python = Python(facts)
    lines = [f"# {ascii(title)}"] if title else []
    lines += _signs(facts)
    lines += _in_balls(python) if facts.in_balls else _steps(python, blocks)
    return f"def test_{facts.kind}{suffix}():\n" + "".join(f"    {line}".rstrip() + "\n" for line in lines)


def _signs(facts: Facts) -> list[str]:
    kinds = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "integer")
    signs = {s.name: [kind for kind in kinds if getattr(s, f"is_{kind}")] for s in facts.problem.symbols}
    for condition in facts.conditions:
        if condition.lhs.is_Symbol and condition.rhs == 0 and condition.rel_op in (">", ">=", "<"):
            sign = {">": "positive", ">=": "nonnegative", "<": "negative"}[condition.rel_op]
            signs.setdefault(condition.lhs.name, []).append(sign)
    return ["SIGNS.clear()", f"SIGNS.update({ascii(signs)})"] if facts.problem.symbols else []


def _steps(python: Python, blocks: object) -> Iterator[str]:
    facts, done = python.facts, set[str]()
    formulas = {key: term for key, term in _formulas(facts) if key in facts.values}
    given = shapes.given(facts) if facts.kind != "laws" else {"A", "b"}
    claims = [node for node in walk(blocks) if isinstance(node, Claim | Heading) and not isinstance(node, Rounds)]
    defining = [] if facts.kind == "laws" else [claim for _, claim in properties(replace(facts, letters={}))]
    named = {
        node.key for node in walk([claims, defining, list(formulas.values())]) if isinstance(node, Name | Variable)
    }

    def written(keys: set[str]) -> list[str]:
        return [f"{python.name(key)} = {python.literal(M)}" for key, M in facts.values.items() if key in keys]

    def asserted(claim: Claim) -> Iterator[str]:
        for assertion in python.assertions(claim):
            yield from [] if assertion in done else [f"assert {assertion}"]
            done.add(assertion)

    yield from written(given)
    if formulas:
        yield from ("", "# Computed here, from the problem alone.")
        yield from (f"{python.name(key)} = {python(term)}" for key, term in formulas.items())
    if others := written(named - given - formulas.keys()):
        yield from ("", "# As the derivation has them.", *others)
    yield from ("", "# What defines the answer.")
    for claim in (*(equal(Name(key), Value(facts[key])) for key in formulas), *defining):
        yield from asserted(claim)
    heading = ""
    for node in claims:
        if isinstance(node, Heading):
            heading = "".join(
                part if isinstance(part, str) else python.name(getattr(part, "key", "")) for part in node.text.parts
            )
        elif lines := list(asserted(node)):
            yield from ("", f"# {heading}") if heading else ()
            yield from lines
            heading = ""


def _formulas(facts: Facts) -> Iterator[tuple[str, Term]]:
    """The textbook's, where the columns are independent and nothing constrains x̂."""
    problem = facts.problem
    if problem.C or problem.holds_functions or facts.kind not in ("solve", "project", "projector", "fit", "laws"):
        return
    if not problem.A or facts.has(Dimension) and len(facts.found(Dimension).pivots) < problem.A.n and not problem.ridge:
        return
    gram, left = facts.dot(A, A), facts.adjoint(A)
    inverse = Inverse(gram + facts.penalty(problem.A.n) if problem.ridge else gram)
    yield "x_hat", inverse * left * facts.target
    yield "P", A * inverse * left
    yield "projection", origin + A * x if problem.origin else A * x
    yield "error", b - p


def _in_balls(python: Python) -> Iterator[str]:
    """A fit that is not exact is solved again from the middles of its sums."""
    facts = python.facts
    yield "# This fit is not exact, so its normal equations are solved again and compared to 40 digits."
    for key in ("G", "c", "x_hat", *(key for key in ("ridge", "D") if key in facts.values)):
        M = facts[key]
        middles = build.matrix(
            *M.shape, [entry.mid().fmpq() if hasattr(entry, "mid") else entry for entry in M.entries()]
        )
        yield f"{key} = Matrix([{python.literal(middles)}])"
    penalised = "D" if facts.problem.D else "eye(G.rows)"
    yield f"found = {f'(G + ridge[0] * {penalised})' if facts.problem.ridge else 'G'}.solve(c)"
    yield "assert max(abs(found - x_hat)) <= Rational(1, 10**40) * max(abs(x_hat)) + Rational(1, 10**100)"


def _instance(facts: Facts) -> Facts:
    """A page of general laws has no numbers, so they are tried on a line through three points."""
    M, v = build.matrix(3, 2, [1, 1, 1, 2, 1, 3]), build.vector([2, 2, 4])
    X = (M.H @ M).solve(M.H)
    letters: dict[str, Mat] = {"x_hat": X @ v, "P": M @ X, "projection": M @ X @ v, "error": v - M @ X @ v}
    return Facts(Problem("laws", facts.numbers, M, v), letters=letters)
