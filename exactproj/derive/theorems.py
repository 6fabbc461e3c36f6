"""The standing theorems about a projection of any size."""

from functools import cache
from typing import Any

from exactproj.errors import VerificationError
from exactproj.proof.claims import Chain, Link, Theorem, Use
from exactproj.proof.general.rules import axioms
from exactproj.proof.statements import ONE, Asked, Statement, equation
from exactproj.proof.terms import ZERO, Group, Hole, Inverse, Negative, NormSquared, Square, Term, Variable


class Projection:
    """The letters of a projection of any size. `sides` is the number of columns of b, if there is a b."""

    def __init__(self, letter: str, is_weighted: bool, sides: str) -> None:
        self.A, self.P = Variable(letter, "m", "n"), Variable("P", "m", "m")
        self.W = Variable("W", "m", "m") if is_weighted else None
        self.b, self.p, self.e = (Variable(key, "m", sides) for key in ("b", "projection", "error"))
        self.x, self.sides = Variable("x_hat", "n", sides), sides
        self.left = self.A.H * self.W if self.W else self.A.H
        self.gram = self.left * self.A
        self.weights = [Statement("definite", self.W)] if self.W else []

    @property
    def givens(self) -> list[Statement]:
        formula = equation(self.P, self.A * Inverse(self.gram) * self.left)
        split = [equation(self.p, self.P * self.b), equation(self.e, self.b - self.p)] if self.sides else []
        return [Statement("independent", self.A), *self.weights, formula, *split]

    def identities(self, is_real: bool) -> Theorem:
        """Each link lists the equations that it uses, each in the formula whose hole `_` it fills."""
        A, P, W, b, p, e, left, _ = self.A, self.P, self.W, self.b, self.p, self.e, self.left, Hole()
        gram, inverse = Group(self.gram), Inverse(self.gram)
        formula, (undone, redone) = A * inverse * left, axioms(inverse)
        of_P, of_p, of_e = equation(P, formula), equation(p, P * b), equation(e, b - p)
        back = (of_P, Negative(_))
        chains = [
            _chain(
                Square(P),
                (A * inverse * gram * inverse * left, (of_P, _ * P), (of_P, formula * _)),
                (formula, (undone, A * _ * inverse * left)),
                (P, back),
            ),
            self._weighted_symmetry(W)
            if W
            else _chain(P.H, (A * inverse.H * left, (of_P, _.H)), (formula,), (P, back)),
            _chain(P * A, (A * inverse * gram, (of_P, _ * A)), (A, (undone, A * _))),
        ]
        if self.sides:
            written_out = (of_e, left * _), (of_p, Negative(left * _)), (of_P, Negative(left * _ * b))
            chains += [
                _chain(
                    left * e,
                    (left * b - gram * inverse * left * b, *written_out),
                    (ZERO, (redone, Negative(_ * left * b))),
                ),
                _chain(
                    P * e,
                    (P * Group(b - P * b), (of_e, P * _), (of_p, Negative(P * _))),
                    (P * b - Square(P) * b,),
                    (ZERO, (equation(Square(P), P), Negative(_ * b))),
                ),
            ]
        if self.sides == ONE:
            chains.append(self._pythagoras(of_P, of_p, of_e))
        claims = tuple(equation(chain.first, chain.links[-1].term) for chain in chains)
        return Theorem(Asked(tuple(self.givens), claims, is_real), claims, tuple(chains), is_terse=True)

    def _weighted_symmetry(self, W: Term) -> Chain:
        A, P, left, inverse, _ = self.A, self.P, self.left, Inverse(self.gram), Hole()
        of_P, of_W, redone = equation(P, A * inverse * left), equation(W.H, W), axioms(inverse)[1]
        middle = A * inverse.H * A.H
        # The inverse is symmetric, since Kᵀ = KᵀGK = KᵀGᵀK = K for the inverse K of G.
        turns = (
            (redone, Negative(inverse.H * _)),
            (of_W, Negative(inverse.H * A.H * _ * A * inverse)),
            (redone, _.H * inverse),
        )
        return _chain(
            Group(W * P).H,
            (W * middle * W, (of_P, _.H * W.H), (of_W, _ * middle * W.H), (of_W, W * middle * _)),
            (W * A * inverse * left, *((known, W * A * place * left) for known, place in turns)),
            (W * P, (of_P, Negative(W * _))),
        )

    def _pythagoras(self, of_P: Statement, of_p: Statement, of_e: Statement) -> Chain:
        W, b, p, e, _ = self.W, self.b, self.p, self.e, Hole()

        def dot(u: Term, v: Term) -> Term:
            return u.H * W * v if W else u.H * v

        coefficients = Inverse(self.gram) * self.left * b
        first = [(of_p, dot(_, e)), (of_P, dot(_ * b, e)), (equation(self.left * e), coefficients.H * _)]
        second = [(known, place.H) for known, place in first] + (
            [(equation(W.H, W), Negative(e.H * _ * p))] if W else []
        )
        return _chain(
            NormSquared(b, W),
            (NormSquared(p + e, W), (of_e, Negative(dot(_, b))), (of_e, Negative(dot(p + e, _)))),
            (NormSquared(p, W) + Group(dot(p, e) + dot(e, p)) + NormSquared(e, W),),
            (NormSquared(p, W) + NormSquared(e, W), *first, *second),
        )

    def invertibility(self, is_real: bool) -> Theorem:
        return _proved((Statement("independent", self.A), *self.weights), Statement("invertible", self.gram), is_real)

    def minimality(self, is_real: bool) -> Theorem:
        least, other = (NormSquared(self.b - self.A * v, self.W) for v in (self.x, Variable("x", "n", ONE)))
        normal = equation(self.gram * self.x, self.left * self.b)
        return _proved((*self.weights, normal), Statement(">=", other, least), is_real)


def _chain(first: Term, *links: tuple[Any, ...]) -> Chain:
    return Chain(first, tuple(Link(term, tuple(Use(*use) for use in uses)) for term, *uses in links))


@cache
def identities_of(letter: str, is_weighted: bool, sides: str, is_real: bool) -> Theorem:
    return Projection(letter, is_weighted, sides).identities(is_real)


@cache
def _proved(givens: tuple[Statement, ...], claim: Statement, is_real: bool) -> Theorem:
    from exactproj.proving.assembling import assembled
    from exactproj.proving.tactics import EFFORTS, Prover

    asked = Asked(givens, (claim,), is_real)
    prover = Prover(asked, EFFORTS[1], lambda: None)
    if not (fact := prover.establish(claim)):
        raise VerificationError("a standing theorem has lost its proof")
    return Theorem(asked, (claim,), assembled(prover.algebra, [fact])[0])
