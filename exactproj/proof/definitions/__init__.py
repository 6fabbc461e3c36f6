"""The parts that answers are made of, each beside the properties that define it.

The properties are checked before an answer is returned, and again in a certificate.

hypotheses     what must be true of the problem itself
gram           inner products, and the rank
least_squares  x̂, p, e and P
complements    the orthogonal complement
factors        A⁺, QR and the SVD
functions      inner products that are integrals
fits           enclosed coefficients, and statistics
variance       the analysis of variance
"""

from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name

from exactproj.proof.definitions.hypotheses import hypotheses
from exactproj.proof.facts import Facts, Finding, Properties
from exactproj.topics.records import Definition


def properties(facts: Facts, after: Sequence[Finding] | None = None) -> Properties:
    """All of them; or, once the problem and its first findings are confirmed, those of the findings after."""
    if after is None:
        yield from hypotheses(facts)
    for finding in facts.findings[len(after or ()) :]:
        yield from finding.properties(facts)


@cache
def kinds_of_finding(definition: Definition) -> Sequence[type[Finding]]:
    return resolve_name(definition.findings) if definition.findings else ()
