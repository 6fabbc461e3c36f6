"""A theorem whose chains are written out already. Only the reason for each link is looked for."""

from collections.abc import Sequence
from itertools import pairwise

from exactproj.errors import VerificationError
from exactproj.proof.claims import Chain, Link, Theorem, Use
from exactproj.proof.statements import Asked, Statement, equation
from exactproj.proof.terms import Hole, Term
from exactproj.proving.assembling import assembled
from exactproj.proving.rewriting import Fact
from exactproj.proving.tactics import EFFORTS, Prover


def justified(givens: Sequence[Statement], chains: Sequence[Sequence[Term]], *, is_real: bool) -> Theorem:
    claims = tuple(equation(terms[0], terms[-1]) for terms in chains)
    asked = Asked(tuple(givens), claims, is_real)
    prover, facts = Prover(asked, EFFORTS[2]._replace(is_inventive=False), lambda: None), []
    for claim, terms in zip(claims, chains):
        links, needs = [], []
        for before, after in pairwise(terms):
            if not (fact := prover.equation(before, after)):
                raise VerificationError("a link of a general identity does not hold")
            if isinstance(fact.step, Chain):  # its changes add up, so its links become one
                links.append(Link(after, tuple(use for link in fact.step.links for use in link.uses)))
                needs += fact.needs
            else:
                links.append(Link(after, (Use(equation(before, after), Hole()),)))
                needs.append(fact)
        facts.append(Fact(claim, Chain(terms[0], tuple(links)), needs))
    return Theorem(asked, claims, assembled(prover.algebra, facts)[0], is_terse=True)
