"""Each route, with whatever it finds on the way worked out beforehand, so that its narrator solves nothing."""

from exactproj.derive.routes import normal, planes
from exactproj.problems.spaces import subspace_of
from exactproj.proof.problem import Problem


def route(method: str, problem: Problem) -> normal.Route:
    if method == "normal_vector":
        return planes.ByNormalVector()
    if method in ("normal", "inverse") or (space := subspace_of(problem)).A.is_zero():
        return normal.ByInverse() if method == "inverse" else normal.Route()
    # The usual routes need no factorisation, and loading these is a noticeable part of a short command.
    from exactproj.algebra import gram_schmidt, operators, svd
    from exactproj.derive.routes import factored

    if method == "orthogonal":
        return factored.ByOrthogonalBasis(gram_schmidt.orthogonalise(space))
    if method == "qr":
        return factored.ByQR(gram_schmidt.factorise(problem.numbers, space))
    inverse = operators.pseudoinverse_of(space.A)
    if method == "pinv":
        return factored.ByPseudoinverse(inverse)
    return factored.BySVD(inverse, svd.decompose(problem.numbers, space.A, full=False))
