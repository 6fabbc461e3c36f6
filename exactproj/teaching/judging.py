"""The properties that make a claimed answer right. Any answer that has them all passes."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from exactproj.algebra.gram import weighted
from exactproj.errors import InputError
from exactproj.exact import build
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_constant, is_real, sign
from exactproj.proof.claims import Equal
from exactproj.proof.definitions import penrose
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import Facts, pinv
from exactproj.teaching import wording
from exactproj.teaching.reference import Reference

Claimed = Mapping[str, Mat]
Failures = Iterator[str]


def failures(problem: Reference, name: str, claimed: Claimed) -> list[str]:
    M, (m, n) = claimed[name], problem.A.shape
    rows, columns = {
        "x_hat": (n, 1),
        "projection": (m, 1),
        "error": (m, 1),
        "P": (m, m),
        "pinv": (n, m),
        "Q": (m, M.n),
        "R": (claimed["Q"].n if "Q" in claimed else min(M.m, m), n),
        "U": (m, M.n),
        "V": (n, M.n),
        "S": _shape_of_sigma(M, claimed, m, n),
        "singular_values": (min(M.m, m, n), 1),
        "null_basis": (n, M.n),
        "orthogonal_basis": (m, M.n),
    }.get(name, (1, 1))
    if M.shape != (rows, columns):
        return [f"{name} must be {rows} × {columns}, but it is {M.m} × {M.n}"]
    if name not in JUDGES or (not problem.is_plain and name in ("projection", "error", "P")):
        right = problem.answer(name)
        return [] if M.equals(right) else [f"the value is wrong: {wording.contrast(M, right)}"]
    return list(JUDGES[name](problem, M, claimed))


def _shape_of_sigma(S: Mat, claimed: Claimed, m: int, n: int) -> tuple[int, int]:
    """It fits between U and V. Where they leave it open, it is square or has the shape of A."""
    size = min(*S.shape, m, n)
    rows, columns = (m, n) if S.shape == (m, n) else (size, size)
    return claimed["U"].n if "U" in claimed else rows, claimed["V"].n if "V" in claimed else columns


def _require(property_: str, left: Mat, right: Mat | None = None) -> Failures:
    right = right or build.zeros(*left.shape)
    if not left.equals(right):
        yield f"{property_} fails: {wording.contrast(left, right)}"


def _adjoint(problem: Reference, letter: str = "A") -> str:
    mark = "ᵀ" if all(map(is_real, problem.A.entries())) else "ᴴ"
    return f"{letter}{mark}{'W' if problem.W else ''}"


def _x_hat(problem: Reference, x: Mat, _: Claimed) -> Failures:
    A, left = problem.A, _adjoint(problem)
    gradient = problem.inner_products(A, problem.b - A @ x)
    gradient -= x @ problem.ridge if problem.ridge else build.zeros(A.n, 1)
    equation = f"{left}(b − Ax̂){' − λx̂' if problem.ridge else ''}"
    if problem.constraints is None:
        yield from _require(f"the normal equation {equation} = 0", gradient)
        return
    C, d = problem.constraints
    yield from _require("the constraint Cx̂ = d", C @ x, d)
    free = Reference(problem.given, C, None, None, None, None).answer("null_basis")
    yield from _require(f"{equation} ⊥ the null space of C", free.H @ gradient)


def _projection(problem: Reference, p: Mat, _: Claimed) -> Failures:
    yield from _require(
        f"orthogonality, {_adjoint(problem)}(b − p) = 0,", problem.inner_products(problem.A, problem.b - p)
    )
    yield from _require("p in the column space of A, Pp = p,", problem.projected(p), p)


def _error(problem: Reference, e: Mat, _: Claimed) -> Failures:
    yield from _require(f"orthogonality, {_adjoint(problem)}e = 0,", problem.inner_products(problem.A, e))
    yield from _require(
        "b − e in the column space of A, P(b − e) = b − e,", problem.projected(problem.b - e), problem.b - e
    )


def _projector(problem: Reference, P: Mat, _: Claimed) -> Failures:
    WP = weighted(problem.W, P)
    yield from _require("PA = A", P @ problem.A, problem.A)
    yield from _require(f"symmetry of {'WP' if problem.W else 'P'}", WP.H, WP)
    yield from _require("P² = P", P @ P, P)
    yield from _require("P mapping into the column space of A", problem.projected(P), P)


def _pseudoinverse(problem: Reference, X: Mat, _: Claimed) -> Failures:
    value = Evaluator(Facts("pinv", problem.field, {"A": problem.A, "pinv": X}))
    for name, claim in penrose(pinv):
        assert isinstance(claim, Equal)
        yield from _require(f"the Penrose equation “{name}”", *map(value, claim.terms))


def _q(problem: Reference, Q: Mat, claimed: Claimed) -> Failures:
    yield from _require(
        f"orthonormality, {_adjoint(problem, 'Q')}Q = I,", problem.inner_products(Q, Q), build.identity(Q.n)
    )
    if "R" not in claimed:
        for failure in _r(problem, problem.inner_products(Q, problem.A), {"Q": Q}):
            yield f"with R = {_adjoint(problem, 'Q')}A, {failure}"


def _r(problem: Reference, R: Mat, claimed: Claimed) -> Failures:
    upper = build.matrix(*R.shape, [R[i, j] if i <= j else 0 for i in range(R.m) for j in range(R.n)])
    yield from _require("R being upper triangular", R, upper)
    if "Q" not in claimed:
        yield from _require(f"RᵀR = {_adjoint(problem)}A", R.H @ R, problem.G)
    elif claimed["Q"].m == problem.A.m:
        yield from _require("QR = A", claimed["Q"] @ R, problem.A)


def _singular_vectors(letter: str) -> Callable[[Reference, Mat, Claimed], Failures]:
    def judge(problem: Reference, M: Mat, claimed: Claimed) -> Failures:
        yield from _require(f"orthonormality, {letter}ᵀ{letter} = I,", M.H @ M, build.identity(M.n))
        if {"U", "S", "V"} <= claimed.keys():
            return
        A = problem.A if letter == "V" else problem.A.H
        squares = (A @ M).H @ (A @ M)
        diagonal = build.diagonal(squares.diagonal().entries(), *squares.shape)
        yield from _require(f"the columns of {letter} being eigenvectors", A.H @ (A @ M), M @ diagonal)
        yield from _require(f"{letter} spanning all that A does not send to 0", A @ M @ M.H, A)
        yield from _descending(squares.diagonal(), f"the eigenvalues of the columns of {letter}")
        if letter == "V" and "U" in claimed and claimed["U"].m == A.m:
            for failure in _sigma(problem, claimed["U"].H @ A @ M, {}):
                yield f"with Σ = UᵀAV, {failure}"

    return judge


def _sigma(problem: Reference, S: Mat, claimed: Claimed) -> Failures:
    yield from _require("Σ being diagonal", S, build.diagonal(S.diagonal().entries(), *S.shape))
    if not {"U", "V"} <= claimed.keys():
        yield from _singular_values(problem, S.diagonal(), claimed)
        return
    yield from _descending(S.diagonal())
    if (claimed["U"].m, claimed["V"].m) == problem.A.shape:
        yield from _require("UΣVᵀ = A", claimed["U"] @ S @ claimed["V"].H, problem.A)


def _singular_values(problem: Reference, values: Mat, _: Claimed) -> Failures:
    """The sums of their even powers fix them, and need no eigenvalue. Zeros may be left off."""
    yield from _descending(values)
    A = problem.A
    H = A.H @ A if A.m >= A.n else A @ A.H
    power: Mat = build.identity(H.n)
    powers = build.vector([1] * values.m)
    for k in range(1, H.n + 1):
        power, powers = power @ H, powers.rows_scaled(values).rows_scaled(values)
        sums = build.scalar(sum(powers.entries())), build.scalar(power.trace())
        for failure in _require(f"Σσ^{2 * k} = trace((AᵀA)^{k})" if k > 1 else "Σσ² = trace(AᵀA)", *sums):
            yield failure
            return


def _descending(values: Mat, what: str = "the singular values") -> Failures:
    entries = values.entries()
    if not all(map(is_constant, entries)):
        raise InputError("singular values with parameters have no fixed order, so they cannot be checked")
    if not all(map(is_real, entries)) or any(sign(a - b) < 0 for a, b in pairwise([*entries, 0])):
        listed = ", ".join(map(wording.number, entries[:6]))
        yield f"{what} must descend and not be negative, but they are {listed}"


def _null_basis(problem: Reference, N: Mat, _: Claimed) -> Failures:
    system = build.identity(problem.A.n) if problem.ridge else problem.A  # a ridge leaves no direction free
    system = system.above(problem.constraints[0]) if problem.constraints else system
    yield from _require("An = 0", system @ N)
    yield from _is_basis(problem, N, system.n - problem.rank_of(system))


def _orthogonal_basis(problem: Reference, U: Mat, _: Claimed) -> Failures:
    products = problem.inner_products(U, U)
    yield from _require("orthogonality", products, build.diagonal(products.diagonal().entries(), U.n, U.n))
    yield from _require("lying in the column space of A", problem.projected(U), U)
    yield from _is_basis(problem, U, problem.rank_of(problem.A))


def _is_basis(problem: Reference, vectors: Mat, dimension: int) -> Failures:
    if not (rank := problem.rank_of(vectors)) == vectors.n == dimension:
        yield f"a basis needs {dimension} independent vectors, but these are {vectors.n} with rank {rank}"


JUDGES: dict[str, Callable[[Reference, Mat, Claimed], Failures]] = {
    "x_hat": _x_hat,
    "projection": _projection,
    "error": _error,
    "P": _projector,
    "pinv": _pseudoinverse,
    "Q": _q,
    "R": _r,
    "U": _singular_vectors("U"),
    "S": _sigma,
    "V": _singular_vectors("V"),
    "singular_values": _singular_values,
    "null_basis": _null_basis,
    "orthogonal_basis": _orthogonal_basis,
}
