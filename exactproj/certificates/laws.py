"""Older certificates state each general identity as a `law`, with its hypotheses left to the page. It becomes a
theorem that carries them, and the checker believes none of it."""

from exactproj.derive.theorems import Projection
from exactproj.errors import VerificationError
from exactproj.proof import terms as t
from exactproj.proof.claims import Theorem
from exactproj.proof.definitions.gram import Dimension
from exactproj.proof.document import walk
from exactproj.proof.facts import Facts
from exactproj.proof.record import Record, rewritten
from exactproj.proof.statements import ONE, equation


class Law(Record):
    terms: tuple[t.Term, ...]
    letter: str  # of the matrix whose columns are independent
    weighted: bool


def as_theorem(law: Law, facts: Facts) -> Theorem:
    from exactproj.proving.guided import justified

    if not _has_hypotheses(facts, law):
        raise VerificationError("a general identity does not hold under the hypotheses of its page")
    general = Projection(law.letter, law.weighted, "k" if facts.problem.b and facts.problem.b.n > 1 else ONE)
    solution = [equation(general.x, t.Inverse(general.gram) * general.left * general.b)] if law.letter == "A" else []
    givens = [*general.givens, *solution]
    letters = {node.key: node for node in walk(givens) if isinstance(node, t.Variable)}
    terms = rewritten(law.terms, lambda node: letters[node.key] if isinstance(node, t.Name) else node)
    if any(isinstance(node, t.Inverse) and node != t.Inverse(general.gram) for node in walk(terms)):
        raise VerificationError("a general identity has an inverse that need not exist")
    return justified(givens, [terms], is_real=False)


def _has_hypotheses(facts: Facts, law: Law) -> bool:
    """Whether P and e mean on this page what they mean in the law."""
    if facts.kind not in ("laws", "solve", "project", "projector") or not facts.problem.is_projection:
        return False
    if law.weighted != bool(facts.problem.W):
        return False
    return law.letter not in facts.values or facts[law.letter].equals(
        facts["A"].take(None, facts.found(Dimension).pivots)
    )
