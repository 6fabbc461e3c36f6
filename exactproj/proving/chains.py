"""Polynomials as formulas again, and steps of rewriting as a chain that a person can read."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from flint import fmpq

from exactproj.exact import build
from exactproj.proof import terms as t
from exactproj.proof.claims import Chain, Link, Use
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import TRACE, Algebra, Monomial, Polynomial, minus
from exactproj.proof.general.theorems import filled
from exactproj.proof.statements import SCALAR, Shape, equation, identity, shape
from exactproj.proving.rewriting import Fact, Place, Rewriter, Step

SHORT = 7  # links, up to which a lemma is folded into the chain that uses it


def number(value: fmpq | int) -> t.Term:
    return t.Constant(build.scalar(value))


def written(algebra: Algebra, p: Polynomial, size: Shape) -> t.Term:
    """In the order in which its terms arose, except that it does not start with a minus sign if it can help it."""
    pairs = list(p.items())
    first = next((k for k, (_, coefficient) in enumerate(pairs) if coefficient > 0), 0)
    terms = [
        _monomial(algebra, *pair, size) for pair in (pairs[first : first + 1] + pairs[:first] + pairs[first + 1 :])
    ]
    return t.Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else t.ZERO


def _monomial(algebra: Algebra, monomial: Monomial, coefficient: fmpq, size: Shape) -> t.Term:
    scalars, word = monomial
    is_divisor = [isinstance(algebra.letters[s[-1]].term, t.Inverse) and len(s) == 1 for s in scalars]
    above = _powers(_scalar(algebra, s) for s, below in zip(scalars, is_divisor) if not below)
    below = _powers(algebra.letters[s].term.term for s, below in zip(scalars, is_divisor) if below)  # type: ignore[attr-defined]
    factors = _word(algebra, word) or ([] if size == SCALAR else [t.Unit(size[0])])
    front = ([number(abs(coefficient))] if abs(coefficient) != 1 else []) + above
    if len(above + factors) > 1 and not below:
        front = [t.Group(f) if isinstance(f, t.Product) else f for f in front]
    if below:
        front = [
            t.Quotient(
                _product([t.Group(f) if isinstance(f, t.Product) and len(front) > 1 else f for f in front]),
                _product(below),
            )
        ]
    term = _product(front + factors)
    return t.Negative(term) if coefficient < 0 else term


def _scalar(algebra: Algebra, scalar: str) -> t.Term:
    return t.Trace(_product(_word(algebra, scalar[1:]))) if scalar[0] == TRACE else _product(_word(algebra, scalar))


def _word(algebra: Algebra, word: str) -> list[t.Term]:
    return _powers(algebra.letters[letter].term for letter in word)


def _powers(factors: Iterable[t.Term]) -> list[t.Term]:
    runs = ((factor, len(list(run))) for factor, run in groupby(factors))
    return [factor if k == 1 else t.Square(factor) if k == 2 else t.Power(factor, k) for factor, k in runs]


def _product(factors: Sequence[t.Term]) -> t.Term:
    return t.Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else number(1)


def use_of(algebra: Algebra, share: fmpq, place: Place) -> Use:
    hole = t.Hole().H if place.rule.is_transposed else t.Hole()
    core = _product([*_word(algebra, place.left), hole, *_word(algebra, place.right)])
    scalars = [_scalar(algebra, scalar) for scalar in place.scalars]
    outer = _word(algebra, place.outer or "")
    return Use(
        place.rule.fact.statement,
        t.Product((number(share), *scalars, t.Trace(core) if place.is_traced else core, *outer)),
    )


def joined(rewriter: Rewriter, first: t.Term, last: t.Term) -> Fact | None:
    """The equation between two terms, if the rules take both to one normal form."""
    algebra = rewriter.algebra
    ends = [algebra.expand(term) for term in (first, last)]
    if rewriter.normal(minus(*ends)):
        return None
    down, up = ([Step([], p), *rewriter.steps(p)] for p in ends)
    i, j = min(((i, j) for i, a in enumerate(down) for j, b in enumerate(up) if a.result == b.result), key=sum)
    size = shape(last if first == t.ZERO else first) if (first, last) != (t.ZERO, t.ZERO) else SCALAR
    path = Path(algebra, size)
    path.forward(down[: i + 1])
    path.backward(up[: j + 1])
    return path.fact(first, last)


class Path:
    """Polynomials that are equal, each with the uses that lead to it from the one before."""

    def __init__(self, algebra: Algebra, size: Shape) -> None:
        self.algebra, self.size, self.steps = algebra, size, list[Step]()

    def forward(self, steps: Sequence[Step]) -> None:
        self.steps += steps

    def backward(self, steps: Sequence[Step]) -> None:
        """From the result of the last step, back to that of the first."""
        for before, after in reversed(list(zip(steps, steps[1:]))):
            self.steps.append(Step([(-share, place) for share, place in after.uses], before.result))

    def fact(self, first: t.Term | None = None, last: t.Term | None = None) -> Fact:
        """`first` and `last` are the ends as they were written, if they were."""
        terms = [written(self.algebra, step.result, self.size) for step in self.steps]
        links = [Link(term, tuple(self._use(*use) for use in step.uses)) for term, step in zip(terms, self.steps)]
        if last is not None and len(links) > 1 and not _hides_work(last):
            links[-1] = Link(last, links[-1].uses)
        elif last is not None:
            links.append(Link(last))
        is_shown = (
            first is not None
            and _hides_work(first)
            and not (len(self.steps) == 1 and last is not None and not _hides_work(last))
        )
        chain = Chain(first or terms[0], tuple(links if is_shown else links[1:]))
        needs = dict.fromkeys(place.rule.fact for step in self.steps for _, place in step.uses)
        return Fact(equation(chain.first, chain.links[-1].term if chain.links else chain.first), chain, list(needs))

    def _use(self, share: fmpq, place: Place) -> Use:
        use = use_of(self.algebra, share, place)
        is_bare = place.outer == "" and self.size != SCALAR  # the scalar multiplies an identity
        return Use(use.equation, t.Product((use.formula, identity(self.size[0])))) if is_bare else use


def _hides_work(term: t.Term) -> bool:
    """Whether multiplying it out is a step worth showing."""
    for node in walk(term, stop=t.Inverse | t.Pseudoinverse):
        inner = getattr(node, "term", None)
        if isinstance(node, t.NormSquared):
            return True
        if isinstance(node, t.Adjoint | t.Square | t.Power | t.Group | t.Trace) and isinstance(inner, t.Sum):
            return True
        if isinstance(node, t.Adjoint | t.Square | t.Power) and isinstance(inner, t.Product):
            return True
        if isinstance(node, t.Product) and any(isinstance(factor, t.Sum) for factor in node.factors):
            return True
    return False


def folded(algebra: Algebra, chain: Chain, lemma: Fact) -> Chain | None:
    """The chain with the lemma's own steps in place of its one use, if that stays short and as simple."""
    places = [k for k, link in enumerate(chain.links) for use in link.uses if use.equation == lemma.statement]
    inner = lemma.step
    if len(places) != 1 or not isinstance(inner, Chain) or len(chain.links) + len(inner.links) - 1 > SHORT:
        return None
    (k,), own = places, [inner.first, *(link.term for link in inner.links)]
    if len((link := chain.links[k]).uses) != 1:
        return None
    before, formula = chain.links[k - 1].term if k else chain.first, link.uses[0].formula
    start, size = algebra.expand(before), shape(link.term if before == t.ZERO else before)
    values = [{} if term == t.ZERO else algebra.expand(filled(formula, term)) for term in own]
    forward = [(minus(start, minus(values[0], v)), step.uses) for v, step in zip(values[1:], inner.links)]
    backward = [(minus(start, minus(v, values[-1])), step.uses) for v, step in zip(values[-2::-1], inner.links[::-1])]
    best = min(forward, backward, key=lambda way: sum(len(p) for p, _ in way))
    if max(len(p) for p, _ in best) > max(len(start), len(best[-1][0])) + 1:
        return None
    links = [
        Link(written(algebra, p, size), tuple(Use(u.equation, filled(formula, u.formula)) for u in uses))
        for p, uses in best
    ]
    return Chain(chain.first, (*chain.links[:k], *links[:-1], Link(link.term, links[-1].uses), *chain.links[k + 1 :]))
