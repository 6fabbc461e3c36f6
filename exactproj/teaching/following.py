"""What a value would be if the student's own earlier values were right. A marker gives credit for that."""

from collections.abc import Mapping
from contextlib import suppress

from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.gram_schmidt import divide_columns, lengths
from exactproj.algebra.least_squares import total, with_ridge
from exactproj.errors import InputError
from exactproj.exact.matrix import Mat
from exactproj.exact.root_matrix import square_root
from exactproj.teaching.trial import Answers

SAME = {"coefficients": "x_hat", "residuals": "error", "orthonormal_basis": "Q"}  # other names for the same value


class Work:
    def __init__(self, answers: Answers, claimed: Mapping[str, Mat]) -> None:
        """Nothing is credited for following from a value that takes no work, and makes the later steps trivial."""
        self.answers, self.problem = answers, answers.problem
        self.claimed = {SAME.get(name, name): M for name, M in claimed.items() if self._is_work(name, M)}

    def _is_work(self, name: str, M: Mat) -> bool:
        """It is not zero, nor a copy of A or b, nor a basis that leaves vectors out."""
        is_copy = any(
            given and given.shape == M.shape and given.equals(M) for given in (self.problem.A, self.problem.b)
        )
        return not (M.is_zero() or is_copy or name == "orthogonal_basis" and M.n < self.answers[name].n)

    def expected(self, name: str) -> Mat | None:
        """None if no earlier claim leads to this value."""
        with suppress(ZeroDivisionError, InputError, ValueError):  # the earlier value may be singular, or negative
            return self._derived(SAME.get(name, name))
        return None

    def _theirs(self, name: str) -> Mat | None:
        return self.claimed.get(name) or self._derived(name)

    def _derived(self, name: str) -> Mat | None:
        problem, inner, theirs = self.problem, InnerProduct(self.problem.W), self._theirs
        A, b = problem.A, problem.b
        match name:
            case "x_hat" if self.claimed.keys() & {"AtA", "Atb"} and not (problem.C or problem.D):
                G, c = (self.claimed.get(key) or self.answers[key] for key in ("AtA", "Atb"))
                return with_ridge(G, problem.ridge).solve(c)
            case "function":
                return theirs("x_hat")
            case "projection" if A and (x := self.claimed.get("function") or theirs("x_hat")):
                return problem.origin + A @ x if problem.origin else A @ x
            case "projection" if b and (P := self.claimed.get("P")):
                return P @ b
            case "error" if b and (p := theirs("projection")):
                return b - p
            case "sse" if e := theirs("error"):
                return total(inner(e, e))
            case "distance" if sse := theirs("sse"):
                return square_root(problem.numbers, sse[0, 0])
            case "P" if A and "AtA" in self.claimed:
                return A @ with_ridge(self.claimed["AtA"], problem.ridge).inverse @ inner.adjoint(A)
            case "Q" if (U := self.claimed.get("orthogonal_basis")) and not problem.interval:
                return divide_columns(U, lengths(problem.numbers, inner(U, U).diagonal().entries()))
            case "R" if A and (Q := theirs("Q")):
                return inner(Q, A)
        return None
