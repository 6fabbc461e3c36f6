"""Looks for a proof and for a counterexample in turn, each time harder, until one is found or the time is up."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from exactproj import limits
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.operators import pseudoinverse_of
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.subspace import Subspace
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.proof import terms as t
from exactproj.proof.claims import Refutation, Theorem
from exactproj.proof.document import walk
from exactproj.proof.general.theorems import Knowledge, divisors
from exactproj.proof.statements import ONE, Asked, Statement, equation, meaning, shape
from exactproj.proving.assembling import assembled
from exactproj.proving.chains import number
from exactproj.proving.completion import Contradiction
from exactproj.proving.examples import Examples, Values, plainness
from exactproj.proving.outcomes import Counterexample, Outcome
from exactproj.proving.tactics import EFFORTS, Effort, Prover

# For each effort: the largest size, the number of ways to size the letters, and the attempts at each.
SEARCHES = ((2, 8, 4), (2, 16, 24), (3, 27, 24), (4, 60, 60))
CONTRADICTION = "the givens contradict each other, or an inverse that is written cannot exist under them"


class OutOfTime(Exception):
    pass


def clock(seconds: float) -> Callable[[], None]:
    end = time.monotonic() + seconds

    def tick() -> None:
        if time.monotonic() > end:
            raise OutOfTime

    return tick


def decide(asked: Asked) -> tuple[list[Outcome], bool]:
    """What was found for each claim, up to the first that is false; and whether an example meets the givens."""
    for claim in asked.claims:  # which refuses at once a statement that is too large to multiply out
        for side in (node for node in (claim.left, claim.right) if isinstance(node, t.Term) and node != t.ZERO):
            Knowledge(asked).algebra.expand(side)
    tick, found = clock(limits.PROOF_SECONDS * 0.9), list[Outcome]([None] * len(asked.claims))
    examples = Examples(asked, tick)
    with suppress(OutOfTime):
        for effort, search in zip(EFFORTS, SEARCHES):
            for k, claim in enumerate(asked.claims):
                if any(isinstance(earlier, Counterexample) for earlier in found[:k]):
                    break
                found[k] = (
                    found[k] or proof(asked, claim, effort, tick) or counterexample(asked, claim, examples, *search)
                )
    last = next((k for k, outcome in enumerate(found) if isinstance(outcome, Counterexample)), None)
    return (found[: last + 1], True) if last is not None else (found, _is_met(asked))


def quickly(asked: Asked, tick: Callable[[], None]) -> list[Theorem] | None:
    """A proof of every claim, if one comes with little effort and an example meets the givens."""
    examples = Examples(asked, tick)
    if any(counterexample(asked, claim, examples, *SEARCHES[1]) for claim in asked.claims):
        return None
    found = [proof(asked, claim, EFFORTS[0], tick) or proof(asked, claim, EFFORTS[2], tick) for claim in asked.claims]
    return list(filter(None, found)) if all(found) and _is_met(asked) else None


def proof(asked: Asked, claim: Statement, effort: Effort, tick: Callable[[], None]) -> Theorem | None:
    try:
        prover, facts = Prover(asked, effort, tick), []
        for part in meaning(claim):
            if not (fact := prover.establish(part)):
                return None
            facts.append(fact)
    except Contradiction:
        raise InputError(CONTRADICTION) from None
    except InputError, RecursionError, ValueError:  # the search grew past a limit, or the claim needs other sizes
        return None
    return Theorem(asked, (claim,), assembled(prover.algebra, facts)[0])


def counterexample(
    asked: Asked, claim: Statement, examples: Examples, largest: int, ways: int, attempts: int
) -> Counterexample | None:
    """At the first sizes that have one, the plainest of many attempts."""

    def found(sizes: dict[str, int], count: int) -> list[Values]:
        drawn = (examples.draw(sizes, min(4 * k // count, largest - 1 + (count > 4))) for k in range(count))
        return [values for values in drawn if values is not None and not examples.meets(meaning(claim), values)]

    sizings = examples.sizings(largest, ways)
    for k, sizes in enumerate(sizings):
        if failures := found(sizes, attempts):
            with suppress(OutOfTime):
                for smaller in sizings[: min(k + 1, 6)] + [sizes]:
                    failures += found(smaller, 24)
            return _witnessed(asked, claim, examples, min(failures, key=plainness))
    return None


def _witnessed(asked: Asked, claim: Statement, examples: Examples, values: Values) -> Counterexample:
    examples.sizes = {"1": 1} | {
        label: size
        for v in examples.variables
        for label, size in zip(shape(v), (values[v.key].nrows(), values[v.key].ncols()))
    }

    def exact(term: t.Term) -> Mat:
        M = examples.value(term, values)
        return build.matrix(M.nrows(), M.ncols(), M.entries())

    inverted = [*divisors(asked), *(node.term for node in walk(asked) if isinstance(node, t.Pseudoinverse))]
    matrices, ranked = [pseudoinverse_of(exact(term)) for term in dict.fromkeys(inverted)], list[Mat]()
    for part in (part for statement in (*asked.givens, claim) for part in meaning(statement)):
        if part.relation == "definite":
            W = exact(part.sides[0])
            matrices.append(orthogonalise(Subspace(build.identity(W.n), InnerProduct(W))).X)
        elif part.relation in ("independent", "invertible"):
            ranked.append(exact(part.sides[0]))
        elif part.relation in ("within", "kernel", "filled"):
            A, B = map(exact, part.sides)
            ranked += (
                [B, B.beside(A)]
                if part.relation == "within"
                else [A.H, A.H.beside(B.H)]
                if part.relation == "kernel"
                else [A, B, A @ B]
            )
    refutation = Refutation(asked, claim, tuple(matrices), tuple(RankFactors(M).witness() for M in ranked))
    return Counterexample({v.key: exact(v) for v in examples.variables}, refutation)


def _is_met(asked: Asked) -> bool:
    """Whether an example meets the givens. If none is found, a contradiction is looked for, and refused."""
    with suppress(OutOfTime):
        examples = Examples(asked, clock(limits.PROOF_SECONDS * 0.05))
        for boldness, draws in enumerate((2, 6, 12)):
            if any(
                examples.draw(sizes, boldness) is not None
                for sizes in examples.sizings(boldness + 2, 8)
                for _ in range(draws)
            ):
                return True
    tick = clock(limits.PROOF_SECONDS * 0.1)
    absurd = [Statement(">=", t.ZERO, number(1))]
    for part in (part for given in asked.givens for part in meaning(given)):
        left, right = part.sides
        absurd += [Statement(">=", right, left)] if part.relation == ">" else []
        absurd += [equation(left)] if part.relation in ("independent", "definite") else []
    absurd += [equation(t.Inverse(M)) for M in divisors(asked)]
    sizes = dict.fromkeys(size for node in walk(asked) if isinstance(node, t.Variable) for size in shape(node))
    absurd += [equation(t.Variable(f"any {size}", size, ONE)) for size in sizes if size != ONE]
    with suppress(OutOfTime):
        attempts = (
            (replace(asked, claims=(*asked.claims, claim)), claim, effort) for effort in EFFORTS[:3] for claim in absurd
        )
        if any(proof(*attempt, tick) for attempt in attempts):
            raise InputError(CONTRADICTION)
    return False
