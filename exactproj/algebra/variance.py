"""The analysis of variance, from a Gram matrix: what each group of columns adds to those before it."""

from collections.abc import Sequence

from exactproj.algebra.enclosure import enclosed_solution
from exactproj.algebra.gram import Gram
from exactproj.algebra.rank import RankFactors
from exactproj.algebra.statistics import Measure, vanishes
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.enclosed import BallMat, is_sharp
from exactproj.exact.matrix import Mat


def sequential(gram: Gram, start: int, ends: Sequence[int], sse: Measure, freedom: int) -> dict[str, Mat]:
    """The first `start` columns are taken for granted. Each F is over sse/freedom.
    The names are those of `proof.definitions.variance`."""
    found: dict[str, Mat] = {}
    length, rank = 0, 0
    for k, end in enumerate([start, *ends]) if start else enumerate(ends, 1):
        G, c = gram.G.take(range(end), range(end)), gram.c.take(range(end))
        if isinstance(G, BallMat):
            (x, found[f"near_{k}"]), reached = enclosed_solution(G, c), end
        else:
            x, reached = (factors := RankFactors(G)).particular_solution(c), factors.rank
        found[f"nested_{k}"], longer = x, (c.H @ x)[0, 0]
        gain, degrees = longer - length, reached - rank
        if k:
            found |= {f"gain_{k}": build.scalar(gain), f"degrees_{k}": build.scalar(degrees)}
        if k and degrees and freedom and not vanishes(sse):
            found[f"ratio_{k}"] = build.scalar(gain * freedom / (degrees * sse))
        length, rank = longer, reached
    reported = (M for key, M in found.items() if key.startswith(("gain", "ratio")) and isinstance(M, BallMat))
    if not all(is_sharp(M[0, 0]) for M in reported):
        raise InputError("the digits of this fit do not settle its analysis of variance")
    return found
