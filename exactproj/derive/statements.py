"""The page of a general statement: its proof, or its counterexample worked out."""

from collections.abc import Sequence

from exactproj.derive.page import Page
from exactproj.proof import terms as t
from exactproj.proof.checker import holds
from exactproj.proof.claims import Theorem, Unequal, equal
from exactproj.proof.document import walk
from exactproj.proof.general.instances import Instance
from exactproj.proof.statements import SCALAR, Asked, Space, Statement, meaning, shape
from exactproj.proving.outcomes import Counterexample, Outcome

VERDICTS = {
    "proved": "The claim is true.",
    "refuted": "The claim is false.",
    "undecided": "The claim is undecided: neither a proof nor a counterexample was found.",
}
# What the numbers that were shown amount to, where they fail a plain statement.
CONCLUSIONS = {
    ">=": "So the inequality fails.",
    ">": "So the strict inequality fails.",
    "independent": "The rank is less than the number of columns.",
    "invertible": "So it has no inverse.",
    "within": "The rank grows, so the new columns are not all in the column space of the old.",
    "kernel": "The rank grows, so some vector in the first null space is not in the second.",
    "filled": "By these ranks, only a part of the null space lies in the column space.",
}


def narrate(page: Page, asked: Asked, verdict: str, found: Sequence[Outcome]) -> None:
    page.show(asked)
    page.say(VERDICTS[verdict])
    for k, outcome in enumerate(found, 1):
        if len(asked.claims) > 1:
            standing = "is undecided" if not outcome else "holds" if isinstance(outcome, Theorem) else "fails"
            page.heading(f"Step {k} {standing}")
        if isinstance(outcome, Counterexample):
            _refute(page, outcome)
        elif outcome:
            (page.because if page.detail == "answer" else page.show)(outcome)


def _refute(page: Page, example: Counterexample) -> None:
    refutation = example.refutation
    letters = [page.let(key, M) for key, M in example.values.items()]
    if letters:
        arrays = {node.key for node in walk(refutation.asked) if isinstance(node, t.Variable) and shape(node) != SCALAR}
        is_tiny = any(example.values[key].shape == (1, 1) for key in arrays)
        page.say(
            "A counterexample, in which a matrix of one entry is written as a number, is"
            if is_tiny
            else "A counterexample is"
        )
        page.box(*(page.stated(name, "plain") for name in letters))
    page.because(refutation)
    if page.detail == "answer":
        return
    instance = Instance(refutation, page.value, holds)
    givens = [part for given in refutation.asked.givens for part in meaning(given)]
    if worked := [part for part in givens if part.relation not in ("square", "definite")]:
        page.say("It meets what is given:")
        for part in worked:
            _work(page, instance, part)
    for part in (part for part in givens if part.relation == "definite" and isinstance(part.left, t.Variable)):
        page.say("And {} is positive definite.", part.sides[0])
    failed = next(part for part in meaning(refutation.claim) if not instance.meets(part))
    if failed.relation == "square":
        page.say("But this is not square:")
        page.show(page.stated(instance.concrete(failed.sides[0]), "plain"))
        return
    page.say("But" if worked else "Then")
    _work(page, instance, failed)
    if failed.relation != "=":
        page.say(CONCLUSIONS[failed.relation])
    elif refutation.claim.relation == "perp" or isinstance(refutation.claim.right, Space):
        page.say("The claim needs that product to be zero.")


def _work(page: Page, instance: Instance, plain: Statement) -> None:
    left, right = map(instance.concrete, plain.sides)
    if plain.relation not in ("=", ">=", ">"):
        page.show(*map(instance.rank, instance.compared(plain)))
    elif plain.relation == "=" and instance.meets(plain):
        sized = right if left == t.ZERO else left
        page.show(equal(left, page.written(sized, "plain"), right))
    else:
        page.show(*(page.stated(side, "plain") for side in (left, right) if not isinstance(side, t.Zero | t.Value)))
        if plain.relation == "=":
            page.show(Unequal(left, right))
