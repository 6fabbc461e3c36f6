"""Each route to x̂, with whatever it finds on the way worked out beforehand, so that its narrator solves nothing."""

from functools import partial

from exactproj.algebra import gram_schmidt, least_squares, svd
from exactproj.derive import routes
from exactproj.problems.options import subspace_of
from exactproj.proof.problem import Problem


def route(method: str, problem: Problem) -> routes.Route:
    if method in ("normal", "inverse"):
        return routes.normal if method == "normal" else routes.by_inverse
    space = subspace_of(problem)
    if method == "qr":
        return partial(routes.by_qr, found=gram_schmidt.factorise(problem.numbers, space))
    inverse = least_squares.pseudoinverse_of(space.A)
    if method == "pinv":
        return partial(routes.by_pseudoinverse, inverse=inverse)
    return partial(routes.by_svd, found=svd.decompose(problem.numbers, space.A, full=False), inverse=inverse)
