"""The parts that answers are made of, each beside the properties that define it.

The properties are checked before an answer is returned, and again in a certificate.

hypotheses     what must be true of the problem itself
gram           inner products, and the rank
least_squares  x̂, p, e and P
factors        A⁺, QR and the SVD
functions      inner products that are integrals
fits           enclosed coefficients, and statistics
"""

from collections.abc import Sequence
from pkgutil import resolve_name

from exactproj.proof.definitions.hypotheses import hypotheses
from exactproj.proof.facts import Facts, Finding, Properties
from exactproj.proof.problem import Problem


def properties(facts: Facts) -> Properties:
    yield from hypotheses(facts)
    for finding in facts.findings:
        yield from finding.properties(facts)


def kinds_of_finding(problem: Problem) -> Sequence[type[Finding]]:
    """Those that the problem's topic declares."""
    return resolve_name(problem.definition.findings) if problem.definition.findings else ()
