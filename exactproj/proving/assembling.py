"""The facts that a claim rests on, as the steps of a proof: each once, in order, and no others."""

from collections import Counter
from collections.abc import Sequence

from exactproj.proof.claims import Chain, Deduction, Link
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import Algebra
from exactproj.proof.general.rules import RULES
from exactproj.proof.statements import equation
from exactproj.proof.terms import Inverse, Pseudoinverse, Quotient, Term
from exactproj.proving.chains import folded
from exactproj.proving.rewriting import Fact


def assembled(
    algebra: Algebra, goals: Sequence[Fact], supposed: Fact | None = None, letter: Term | None = None
) -> tuple[tuple[Chain | Deduction, ...], list[Fact]]:
    """Under a supposition, only the steps that rest on it or have its letter, and the facts needed from outside."""
    order: dict[Fact, None] = {}

    def visit(fact: Fact) -> None:
        if fact not in order:
            for need in fact.needs:
                visit(need)
            order[fact] = None

    for goal in goals:
        visit(goal)
    inside = {supposed} if supposed else set(order)
    for fact in order:
        is_local = inside & set(fact.needs) or fact in goals or letter and _is_about(fact.step, letter)
        inside |= {fact} if is_local else set()
    users = Counter(need for fact in order for need in fact.needs)
    steps = {fact: fact.step for fact in order if fact.step and fact in inside}
    for fact in list(steps):
        for lemma in fact.needs:
            chain = steps[fact]
            is_foldable = lemma.is_lemma and lemma in steps and users[lemma] == 1
            if (
                is_foldable
                and isinstance(chain, Chain)
                and (longer := folded(algebra, chain, Fact(lemma.statement, steps[lemma])))
            ):
                steps[fact] = longer
                del steps[lemma]
    kept = (_without_loops(step) if isinstance(step, Chain) else step for step in steps.values())
    outside = [fact for fact in order if fact not in inside]
    return tuple(dict.fromkeys(step for step in kept if not _is_idle(step))), outside


def _is_about(step: Chain | Deduction | None, letter: Term) -> bool:
    """A step that brings in a letter of the same name has its own."""
    is_own = isinstance(step, Deduction) and RULES[step.rule](*step.terms).new == letter
    return not is_own and letter in walk(step)


def _without_loops(chain: Chain) -> Chain:
    """Folding can lead a chain back to a term that it has had."""
    links: list[Link] = []
    for link in chain.links:
        terms = [earlier.term for earlier in links]
        links = links[: terms.index(link.term) + 1] if link.term in terms else [*links, link]
    return Chain(chain.first, tuple(links))


def _is_idle(step: Chain | Deduction) -> bool:
    """Whether it only says that a term equals itself, or repeats an equation that has been stated."""
    if not isinstance(step, Chain) or len(step.links) != 1:
        return False
    (link,) = step.links
    may_be_definition = any(isinstance(node, Inverse | Pseudoinverse | Quotient) for node in walk(link))
    repeats = [use.equation for use in link.uses] in (
        [equation(step.first, link.term)],
        [equation(link.term, step.first)],
    )
    return link.term == step.first or repeats and not may_be_definition
