"""b, its projection p and the error e, as a textbook draws them: the plane lies flat, and e stands upright."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.plots.scene import DATA, ERROR, GUIDE, MODEL, Diagram, Label, Stroke, floats


def diagram(basis: Mat, b: Mat, p: Mat, *, misses_zero: bool, is_weighted: bool) -> Diagram:
    """`basis` spans the directions of the set. Where that misses 0, b and p are points, since arrows from 0 would say
    nothing. Under weights a right angle does not look like one, and is not marked."""
    target, foot = np.array(floats(b)), np.array(floats(p))
    if not np.isfinite([*target, *foot, *floats(basis)]).all():
        raise InputError("plot: the numbers are too large to draw")
    span = np.linalg.qr(np.reshape(floats(basis), basis.shape))[0].T
    size = float(max(np.linalg.norm(target), np.linalg.norm(foot))) or 1.0
    zero, error = np.zeros(len(target)), target - foot
    shows_zero = not (len(target) == 3 and misses_zero)
    size = size if shows_zero else 1.6 * float(np.linalg.norm(error)) or size
    along, up = _directions(span, foot, error, size)
    away = _unit(error) if _is_visible(error, size) else up
    strokes = list(_set(len(span), foot, along * size, up, along @ foot / size if shows_zero else 0.1))
    labels = []
    for start, end, colour, key, place in (
        (zero, target, DATA, "b", target + 0.07 * size * away),
        (zero, foot, MODEL, "projection", foot + 0.07 * size * (0.6 * along - away)),
        (foot, target, ERROR, "error", foot + 0.6 * error + 0.09 * size * along),
    ):
        if is_point := misses_zero and key != "error":
            strokes.append(Stroke("dot", end[None], colour, key))
        elif _is_visible(end - start, size):
            strokes += [
                Stroke("line", np.array([start, end]), colour, key),
                Stroke("line", _head(start, end, size, along, up), colour),
            ]
        labels += [Label(key, place, colour)] if is_point or _is_visible(end - start, size) else []
    if shows_zero:
        strokes.append(Stroke("dot", zero[None], GUIDE))
        labels.append(Label("0", -0.05 * size * (along + away), GUIDE))
    if not is_weighted and _is_visible(error, size) and len(span):
        side = min(0.06 * size, 0.45 * float(np.linalg.norm(error)))
        strokes.append(Stroke("thin", foot + side * np.array([away, away - along, -along]), GUIDE))
    return Diagram(strokes, labels, 0.12 * size, along, up)


def _directions(span: Any, foot: Any, error: Any, size: float) -> tuple[Any, Any]:
    """Unit vectors along the set towards p, and up from the set towards b."""
    inside, axes = span.T @ span, np.eye(len(foot))
    along = _first_visible([inside @ foot, *span * size, *axes * size], size)
    outside = axes - (inside if 0 < len(span) < len(foot) else np.outer(along, along))
    return along, _first_visible([outside @ error, *outside * size], size)


def _first_visible(vectors: Sequence[Any], size: float) -> Any:
    return _unit(next(v for v in vectors if _is_visible(v, size)))


def _unit(v: Any) -> Any:
    return v / np.linalg.norm(v)


def _is_visible(v: Any, size: float) -> bool:
    return bool(np.linalg.norm(v) > 1e-9 * size)


def _set(dimension: int, foot: Any, along: Any, up: Any, behind: float) -> Iterator[Stroke]:
    """The line or the plane, from so many lengths behind p to beyond it."""
    near, far = foot - (behind + 0.25) * along, foot + 0.3 * along
    if dimension == 1:
        yield Stroke("thin", np.array([near, far]), GUIDE, "the subspace")
    elif 0 < dimension < len(foot):
        side = 0.4 * np.cross(up, along)
        yield Stroke("plane", np.array([near - side, far - side, far + side, near + side]), GUIDE, "the subspace")


def _head(start: Any, end: Any, size: float, along: Any, up: Any) -> Any:
    """Of an arrow. It lies in the plane of these two unit vectors."""
    direction, length = _unit(end - start), min(0.055 * size, 0.4 * float(np.linalg.norm(end - start)))
    across = (along @ direction) * up - (up @ direction) * along
    return np.array([end - length * (direction - 0.3 * across), end, end - length * (direction + 0.3 * across)])
