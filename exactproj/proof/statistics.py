"""The properties that define the statistics of a fit."""

from exactproj.proof.claims import Claim, Equal, Rounds, Unequal, Whole, equal
from exactproj.proof.facts import Facts, G, N, Properties, c, s, sse, whole, x
from exactproj.proof.terms import ZERO, Identity, Name, NormSquared, Part, Root, Term

K, count, rank = map(Name, ("covariance", "rows_used", "rank"))
SQUARES = s - x.H * c - c.H * x + x.H * G * x  # ‖b − Ax̂‖², from the Gram matrix


def properties(facts: Facts) -> Properties:
    if rows := facts.values.get("points", facts.values.get("A")):
        yield "the number of rows", equal(count, whole(rows.m))
    else:
        yield "the rows are at least as many as the rank", Whole(count - rank)
    if "total" in facts:
        yield from _goodness(facts)
    if facts.has_errors:
        yield from _standard_errors(facts)


class _Statistics:
    """The formulas of one fit. In balls each goes back to G, c, s and x̂, which are known to enclose the
    truth. A statistic's own ball is only known to have the right digits, and cancelling could lose those."""

    def __init__(self, facts: Facts) -> None:
        self.in_balls = facts.in_balls
        self.freedom, self.explained, one, j = Name("freedom"), Name("explained"), whole(1), facts.intercept
        # With a constant k in the basis, cⱼ = kΣwy and Gⱼⱼ = k²Σw, so this is Σw(y − ȳ)². Without one it is Σwy².
        self.total_formula = s if j is None else s - NormSquared(Part(c, j, 0)) / Part(G, j, j)
        self.total = self._known("total", self.total_formula)
        self.sse = self._known(sse.key, SQUARES)
        self.variance = self._known("variance", self.sse / self.freedom)
        self.spare_rows, self.spare_rank = (count, rank) if j is None else (count - one, rank - one)

    def same(self, *terms: Term) -> Claim:
        return Rounds(terms) if self.in_balls else Equal(terms)

    def error(self, j: int) -> Term:
        return Root(self.variance * Part(K, j, j))

    def _known(self, key: str, formula: Term) -> Term:
        return formula if self.in_balls else Name(key)


def _goodness(facts: Facts) -> Properties:
    """Each statistic has its formula, or else its divisor is 0."""
    of, one = _Statistics(facts), whole(1)
    yield "the degrees of freedom", equal(of.freedom, count - rank)
    yield "the degrees that the model explains", equal(of.explained, of.spare_rank)
    yield "the total sum of squares", of.same(Name("total"), of.total_formula)
    formulas = {
        "r_squared": (one - of.sse / of.total, of.total),
        "variance": (of.sse / of.freedom, whole(0) if "ridge" in facts else of.freedom),
    }
    if "variance" in facts:
        formulas |= {
            "residual_sd": (Root(of.variance), one),
            "adjusted_r_squared": (one - of.variance / (of.total / of.spare_rows), of.total),
            "f_statistic": (((of.total - of.sse) / of.explained) / of.variance, of.explained * of.variance),
        }
    for key, (formula, divisor) in formulas.items():
        yield f"the statistic {key}", of.same(Name(key), formula) if key in facts else of.same(divisor, ZERO)


def _standard_errors(facts: Facts) -> Properties:
    of, n = _Statistics(facts), facts.values["G"].n
    full = facts.in_balls or len(facts.ranks["rank"].rows) == n
    if not facts.in_balls:
        yield "the covariance", equal(G * K, Identity(n)) if full else equal(G * K * G, G)
    for j in range(n):
        se, t = Name(f"se_{j + 1}"), Name(f"t_{j + 1}")
        moves = whole(0) if full else Part(N, j, None)
        yield "a determined coefficient has an error", equal(moves, ZERO) if se.key in facts else Unequal(moves, ZERO)
        if se.key in facts:
            yield "a standard error", of.same(se, of.error(j))
            ratio = Rounds((t, Part(x, j, 0) / of.error(j))) if facts.in_balls else equal(t * se, Part(x, j, 0))
            yield "a t value", ratio if t.key in facts else of.same(of.variance, ZERO)
