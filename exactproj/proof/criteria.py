"""What any right answer satisfies, where books allow several: other signs in Q, or another of many minimisers.

An output's record names its function here, and `check` has the checker decide each claim. A claim comes with
the words for its failure. An output without a function must equal the confirmed answer.
"""

from typing import Protocol

from exactproj.exact import build
from exactproj.exact.signs import is_real
from exactproj.proof.claims import Descending, equal
from exactproj.proof.definitions.factors import orthonormality
from exactproj.proof.definitions.least_squares import gradient, symmetry
from exactproj.proof.evaluation import Evaluator
from exactproj.proof.facts import A, C, Facts, G, N, P, Properties, Q, R, S, U, V, b, d, e, origin, p, pinv, whole, x
from exactproj.proof.terms import ZERO, Blocks, Diagonal, Group, Identity, Name, Square, Term, Value


class Trial(Protocol):
    """A problem, with the claimed values as its letters. Whatever a method finds has been confirmed."""

    facts: Facts
    value: Evaluator

    def own(self) -> Term:
        """The value that exactproj gives."""

    def projected(self, term: Term) -> Term:
        """The projection of the term onto the column space of A."""

    def null_space(self, term: Term) -> Term: ...

    def rank(self, term: Term) -> int: ...

    def meets(self, criteria: Properties) -> bool: ...


def unique(trial: Trial, claimed: Term) -> Properties:
    yield "the value is wrong", equal(claimed, trial.own())


def minimiser(trial: Trial) -> Properties:
    facts = trial.facts
    equation = f"{_adjoint(facts)}(b − Ax̂){' − λx̂' if facts.problem.ridge else ''}"
    if not facts.problem.C:
        yield f"the normal equation {equation} = 0 fails", equal(gradient(facts), ZERO)
        return
    yield "the constraint Cx̂ = d fails", equal(C * x, d)
    yield f"{equation} ⊥ the null space of C fails", equal(trial.null_space(C).H * gradient(facts), ZERO)


def projection(trial: Trial) -> Properties:
    if not trial.facts.problem.is_plain:
        yield from unique(trial, p)
        return
    yield f"orthogonality, {_adjoint(trial.facts)}(b − p) = 0, fails", equal(trial.facts.dot(A, Group(b - p)), ZERO)
    if trial.facts.problem.origin:
        yield "p lying in the given set fails", equal(origin + trial.projected(p - origin), p)
    else:
        yield "p in the column space of A, Pp = p, fails", equal(trial.projected(p), p)


def error(trial: Trial) -> Properties:
    if not trial.facts.problem.is_plain:
        yield from unique(trial, e)
        return
    yield f"orthogonality, {_adjoint(trial.facts)}e = 0, fails", equal(trial.facts.dot(A, e), ZERO)
    rest = trial.facts.target - e
    yield "b − e in the column space of A, P(b − e) = b − e, fails", equal(trial.projected(rest), rest)


def projector(trial: Trial) -> Properties:
    if not trial.facts.problem.is_projection:
        yield from unique(trial, P)
        return
    yield "PA = A fails", equal(P * A, A)
    yield f"symmetry of {'WP' if trial.facts.problem.W else 'P'} fails", symmetry(trial.facts)
    yield "P² = P fails", equal(Square(P), P)
    yield "P mapping into the column space of A fails", equal(trial.projected(P), P)


def penrose() -> Properties:
    yield "AA⁺A = A", equal(A * pinv * A, A)
    yield "A⁺AA⁺ = A⁺", equal(pinv * A * pinv, pinv)
    yield "AA⁺ is symmetric", equal((A * pinv).H, A * pinv)
    yield "A⁺A is symmetric", equal((pinv * A).H, pinv * A)


def pseudoinverse(trial: Trial) -> Properties:
    for name, claim in penrose():
        yield f"the Penrose equation “{name}” fails", claim


def null_basis(trial: Trial) -> Properties:
    problem = trial.facts.problem
    system: Term = A if problem.A else G
    n = trial.value(system).n
    if problem.ridge:  # which leaves no direction free but those that it does not shrink
        system = Blocks(((system,), (Name("D"),))) if problem.D else Identity(n)
    system = Blocks(((system,), (C,))) if problem.C else system
    yield "An = 0 fails", equal(system * N, ZERO)
    yield from _basis(trial, N, n - trial.rank(system))


def complement_basis(trial: Trial) -> Properties:
    vectors = Name("complement")
    yield f"orthogonality, {_adjoint(trial.facts)}v = 0, fails", equal(trial.facts.dot(A, vectors), ZERO)
    yield from _basis(trial, vectors, trial.facts["A"].m - trial.rank(A))


def orthogonal_basis(trial: Trial, vectors: Name = Name("orthogonal_basis")) -> Properties:  # noqa: B008
    products = trial.facts.dot(vectors, vectors)
    yield "orthogonality fails", equal(products, _diagonal_part(trial, products))
    yield "lying in the column space of A fails", equal(trial.projected(vectors), vectors)
    yield from _basis(trial, products, trial.rank(trial.facts.dot(A, A)))


def orthonormal_basis(trial: Trial) -> Properties:
    yield from orthogonal_basis(trial, Q)
    ones = Value(build.vector([1] * trial.facts["Q"].n))
    yield "the squared lengths are wrong", equal(Diagonal(trial.facts.dot(Q, Q)), ones)


def q_factor(trial: Trial) -> Properties:
    adjoint = _adjoint(trial.facts, "Q")
    yield f"orthonormality, {adjoint}Q = I, fails", orthonormality(trial.facts, Q)
    R = trial.facts.dot(Q, A)
    yield f"with R = {adjoint}A, R being upper triangular fails", equal(R, _upper_part(trial, R))
    yield f"with R = {adjoint}A, QR = A fails", equal(Q * R, A)


def r_factor(trial: Trial) -> Properties:
    """Each factor stands or falls by itself. Only a right Q fixes the signs of R."""
    facts = trial.facts
    yield "R being upper triangular fails", equal(R, _upper_part(trial, R))
    if Q.key in facts.letters and trial.meets(q_factor(trial)):
        yield "QR = A fails", equal(Q * R, A)
    else:
        yield f"R{_mark(facts)}R = {_adjoint(facts)}A fails", equal(R.H * R, facts.dot(A, A))


def left_vectors(trial: Trial) -> Properties:
    yield from _singular_vectors(trial, U, A.H)


def right_vectors(trial: Trial) -> Properties:
    yield from _singular_vectors(trial, V, A)
    if U.key in trial.facts.letters and trial.meets(left_vectors(trial)):
        middle, T = Group(U.H * A * V), _mark(trial.facts)
        yield f"with Σ = U{T}AV, Σ being diagonal fails", equal(middle, _diagonal_part(trial, middle))
        yield from _descending(trial, Diagonal(middle), f"with Σ = U{T}AV, the singular values")
        yield f"with Σ = U{T}AV, UΣV{T} = A fails", equal(U * middle * V.H, A)


def sigma(trial: Trial) -> Properties:
    letters, shape, whole_shape = trial.facts.letters, trial.value(S).shape, trial.facts["A"].shape
    yield "Σ being diagonal fails", equal(S, _diagonal_part(trial, S))
    if {U.key, V.key} <= letters.keys() and trial.meets(left_vectors(trial)) and trial.meets(right_vectors(trial)):
        yield f"UΣV{_mark(trial.facts)} = A fails", equal(U * S * V.H, A)
        return
    # Where U and V leave its size open, it is square or has the shape of A.
    open_shape = whole_shape if shape == whole_shape else (min(*shape, *whole_shape),) * 2
    for M, side, size, expected in zip((U, V), ("rows", "columns"), shape, open_shape):
        yield f"the number of {side} is wrong", equal(whole(size), whole(size if M.key in letters else expected))
    yield from singular_values(trial, Diagonal(S))


def singular_values(trial: Trial, values: Term = Name("singular_values")) -> Properties:  # noqa: B008
    """The sums of their even powers fix them, and need no eigenvalue. Zeros may be left off."""
    (m, n), column = trial.facts["A"].shape, trial.value(values)
    yield "there are too many", equal(whole(column.m), whole(min(column.m, m, n)))
    yield from _descending(trial, values, "the singular values")
    H = trial.value(A.H * A if m >= n else A * A.H)
    power, powers = H, column.rows_scaled(column)
    for k in range(1, H.n + 1):
        sums = build.scalar(sum(powers.entries())), build.scalar(power.trace())
        if k == H.n or not sums[0].equals(sums[1]):
            gram = f"A{_mark(trial.facts)}A"
            name = f"Σσ^{2 * k} = trace(({gram})^{k})" if k > 1 else f"Σσ² = trace({gram})"
            yield f"{name} fails", equal(*map(Value, sums))
            return
        power, powers = power @ H, powers.rows_scaled(column).rows_scaled(column)


def _singular_vectors(trial: Trial, M: Name, acting: Term) -> Properties:
    yield f"orthonormality, {M.key}{_mark(trial.facts)}{M.key} = I, fails", orthonormality(trial.facts, M)
    image = Group(acting * M)
    squares = image.H * image
    yield (
        f"the columns of {M.key} being eigenvectors fails",
        equal(acting.H * image, M * _diagonal_part(trial, squares)),
    )
    yield f"{M.key} spanning all that A does not send to 0 fails", equal(image * M.H, acting)
    yield from _descending(trial, Diagonal(squares), f"the eigenvalues of the columns of {M.key}")


def _descending(trial: Trial, values: Term, what: str) -> Properties:
    entries = trial.value(values).entries()
    matrix = Value(build.diagonal(entries, len(entries), len(entries)))
    yield f"{what} must descend and not be negative", Descending(matrix, whole(sum(map(bool, entries))))


def _basis(trial: Trial, vectors: Term, dimension: int) -> Properties:
    count = trial.value(vectors).n
    yield "the number of vectors is wrong", equal(whole(count), whole(dimension))
    yield "the vectors are dependent, so their rank is wrong", equal(whole(trial.rank(vectors)), whole(count))


def _upper_part(trial: Trial, term: Term) -> Term:
    M = trial.value(term)
    return Value(build.matrix(*M.shape, [M[i, j] if i <= j else 0 for i in range(M.m) for j in range(M.n)]))


def _diagonal_part(trial: Trial, term: Term) -> Term:
    M = trial.value(term)
    return Value(build.diagonal(M.diagonal().entries(), *M.shape))


def _adjoint(facts: Facts, letter: str = "A") -> str:
    return f"{letter}{_mark(facts)}{'W' if facts.problem.W else ''}"


def _mark(facts: Facts) -> str:
    return "ᵀ" if not facts.problem.A or all(map(is_real, facts["A"].entries())) else "ᴴ"
