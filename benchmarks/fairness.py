"""Counts how `audit` judges stable solvers and faulty ones on the hard problems.

python benchmarks/fairness.py [SEEDS]
"""

import sys
import warnings
from collections import Counter

import numpy as np
import scipy.linalg as la

import exactproj as ep
from exactproj import testing

LOST = 100  # a solver has lost accuracy where its error is this many times both LAPACK's and what conditioning allows


def cut_off(problem):
    return problem.rcond or float(np.finfo(problem.A.dtype).eps)


def lapack(driver):
    return lambda p: la.lstsq(p.A, p.b, cond=cut_off(p), lapack_driver=driver)[0]


def gels(p):
    """It has no cut-off, and needs full rank."""
    if not p.rcond:
        (solver,), (m, n) = la.get_lapack_funcs(["gels"], [p.A]), p.A.shape
        return solver(p.A, np.pad(p.b, (0, max(n - m, 0))))[1][:n]
    return None


def classical_gram_schmidt(p):
    Q, R = np.zeros_like(p.A), np.zeros((p.A.shape[1],) * 2, p.A.dtype)
    for j, column in enumerate(p.A.T):
        R[:j, j] = Q[:, :j].T @ column
        rest = column - Q[:, :j] @ R[:j, j]
        R[j, j] = np.linalg.norm(rest)
        Q[:, j] = rest / R[j, j]
    return la.solve_triangular(R, Q.T @ p.b, check_finite=False)


def planted(change):
    return lambda p: change(p, lambda A, b: la.lstsq(A, b, cond=cut_off(p))[0]).astype(p.A.dtype)


STABLE = {name: lapack(name) for name in ("gelsd", "gelss", "gelsy")} | {"gels": gels}
FAULTY = {
    "normal equations": lambda p: la.lu_solve(
        la.lu_factor(p.A.T @ p.A, check_finite=False), p.A.T @ p.b, check_finite=False
    ),
    "classical Gram–Schmidt": classical_gram_schmidt,
    "last row left out": planted(lambda p, solve: solve(p.A[:-1], p.b[:-1])),
    "entries reversed": planted(lambda p, solve: solve(p.A, p.b)[::-1]),
    "b cut to half its bits": planted(
        lambda p, solve: solve(p.A, p.b * (split := 1 + np.finfo(p.b.dtype).eps ** -0.5) - (p.b * split - p.b))
    ),
    "cut-off far too large": lambda p: la.lstsq(p.A, p.b, cond=cut_off(p) ** 0.25)[0],
}


def count(seeds):
    counts, closest = Counter(), 0
    for problem in (p for seed in range(seeds) for kind in ("double", "single") for p in testing.problems(seed, kind)):
        counts["problems"] += 1
        best = 0
        for name, solver in STABLE.items():
            if (x := solver(problem)) is not None:
                report = ep.audit(problem.A, problem.b, x, rcond=None if name == "gels" else cut_off(problem))
                counts[name, "answers"] += 1
                counts[name, "failed"] += not report.is_stable
                closest = max(closest, report.backward_error / report.tolerance)
                best = max(best, report.forward_error)
                if not report.is_stable:
                    print(name, problem, problem.A.dtype, report.backward_error / report.tolerance, report.cause)
        for name, solver in FAULTY.items():
            try:
                report = ep.audit(problem.A, problem.b, solver(problem), rcond=problem.rcond)
            except la.LinAlgError:
                continue
            is_lost = report.forward_error > LOST * max(best, report.allowed_error)
            counts[name, "answers"] += 1
            counts[name, "failed"] += not report.is_stable
            counts[name, "lost"] += is_lost
            counts[name, "lost and failed"] += is_lost and not report.is_stable
            if is_lost and report.is_stable:
                print("missed:", name, problem, problem.A.dtype, report.backward_error / report.tolerance)
    return counts, closest


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    counts, closest = count(int(sys.argv[1]) if sys.argv[1:] else 14)
    print(f"{counts['problems']:,} problems. LAPACK uses at most {closest:.2f} of the tolerance.\n")
    print("| Solver | Answers | Judged unstable | Lost accuracy | Of those, caught |\n|---|--:|--:|--:|--:|")
    for name in STABLE | FAULTY:
        cells = (f"{counts[name, key]:,}" for key in ("answers", "failed", "lost", "lost and failed"))
        print(f"| {name} | {' | '.join(cells)} |")
