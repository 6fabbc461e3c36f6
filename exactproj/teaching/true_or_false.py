"""True-or-false questions. Givens and claims are paired by the dice, and `prove` finds which are true.

The same seed must always give the same questions, so these lists never change.
"""

from collections.abc import Iterator

from exactproj.problems.proving import Proof, prove
from exactproj.teaching.inventing import Dice

# Any of the givens goes with any of the claims beside them.
FAMILIES = (
    (
        ("P is a projection", "P is idempotent"),
        (
            "I - P is a projection", "I - 2P is orthogonal", "(I - 2P)^2 = I", "P is invertible", "P(I - P) = 0",
            "|Px|^2 <= |x|^2", "Px perp x - Px", "null(P) = col(I - P)", "2P is idempotent", "|Px|^2 = |x|^2",
        ),
    ),
    (
        ("Q has orthonormal columns", "Q is orthogonal", "Q has independent columns"),
        ("QQ' = I", "|Qx|^2 = |x|^2", "QQ' is a projection", "|Q'x|^2 = |x|^2", "Q'Q is invertible", "(Qx)'(Qy) = x'y"),
    ),
    (
        ("A'Ax = A'b", "Ax = b"),
        (
            "b - Ax perp col(A)", "|b - Ax|^2 <= |b - Ay|^2", "b in col(A)", "|Ax|^2 <= |b|^2", "b perp col(A)",
            "x in row(A)",
        ),
    ),
    (
        ("P is a projection, R is a projection", "P is a projection, R is a projection, PR = 0"),
        ("P + R is a projection", "PR is a projection", "PR = RP", "PRP is symmetric", "P - R is idempotent"),
    ),
    (
        ("A has independent columns", "A has independent rows", "A is symmetric"),
        ("A'A is invertible", "AA' is invertible", "null(A'A) = null(A)", "col(A) = col(AA')", "A^+ A = I"),
    ),
)  # fmt: skip


def questions(seed: int) -> Iterator[Proof]:
    """Each once. The dice choose the verdict first, so that guessing one pays no better than guessing the other."""
    dice = Dice(seed)
    waiting = [(claim, given) for givens, claims in FAMILIES for given in givens for claim in claims]
    ready: dict[str, list[Proof]] = {"proved": [], "refuted": [], "undecided": []}
    while waiting or ready["proved"] or ready["refuted"]:
        wanted = ("proved", "refuted")[dice.between(0, 1)]
        while waiting and not ready[wanted]:
            result = prove(*waiting.pop(dice.between(0, len(waiting) - 1)))
            ready[result.verdict].append(result)
        yield from [ready[wanted].pop(0)] if ready[wanted] else []
