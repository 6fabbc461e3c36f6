"""Fits to long data. A race on a file is between whole processes."""

import subprocess
import sys
import tempfile
import weakref
from functools import cache
from pathlib import Path

import numpy as np
from timing import Race, peak_megabytes, python

import exactproj as ep

FOLDER = tempfile.TemporaryDirectory()
PREDICTORS = [f"x{j}" for j in range(1, 11)]
READ = "import sys, numpy as np, pandas as pd; t = pd.read_csv(sys.argv[1]); y = t.pop('y');"
LSTSQ = READ + "print(np.linalg.lstsq(np.column_stack([np.ones(len(t)), t]), y)[0])"
OLS = READ + "import statsmodels.api as sm; print(sm.OLS(y, sm.add_constant(t)).fit().summary())"
POLYFIT = READ + "print(np.polyfit(t['x1'], y, 5))"
MODEL = "y ~ site * treatment + dose"
ANOVA = "import sys, pandas as pd, statsmodels.api as sm; t = pd.read_csv(sys.argv[1]);"
ANOVA += f"fit = sm.OLS.from_formula({MODEL!r}, t).fit(); print(fit.summary(), sm.stats.anova_lm(fit))"


def arrays(rows, columns, short):
    dice = np.random.default_rng(rows + columns)
    X = dice.normal(20, 30, (rows, columns))
    y = X @ dice.normal(size=columns) + dice.normal(size=rows)
    return (X.round(3), y.round(4)) if short else (X, y)


@cache
def file(rows, columns, short):
    """Written by a process of its own: polars does not survive the fork that times a peer."""
    path = Path(FOLDER.name, f"{rows}-{columns}-{short}.csv")
    python(__file__, path, rows, columns, int(short))()
    return path


def trial(rows):
    """An experiment at six sites, with four treatments."""
    dice = np.random.default_rng(rows)
    site, treatment = dice.integers(6, size=rows), dice.integers(4, size=rows)
    return {
        "site": np.array(["north", "south", "east", "west", "hill", "shore"])[site],
        "treatment": np.array(["control", "low", "middle", "high"])[treatment],
        "dose": dice.uniform(0, 50, rows).round(2),
        "y": (site * treatment + dice.normal(size=rows)).round(4),
    }


def modelled(rows):
    return "-m", "exactproj", "fit", file(rows, 0, True), "--formula", MODEL


def command(rows, columns=10, short=True, degree=1):
    path = file(rows, columns, short)
    return "-m", "exactproj", "fit", path, "--x", *PREDICTORS[:columns], "--y", "y", "--degree", degree


def from_file(script, columns=10, short=True, degree=1):
    return lambda: (python(*command(10**6, columns, short, degree)), python("-c", script, file(10**6, columns, short)))


def from_arrays(columns, short, degree):
    def sides():
        X, y = arrays(10**6, columns, short)

        def floating():
            design = np.vander(X[:, 0], degree + 1) if degree > 1 else np.column_stack([np.ones(len(y)), X])
            return np.linalg.lstsq(design, y)

        return lambda: ep.fit(X, y, degree=degree).coefficients, floating

    return sides


def from_doubles(floats):
    def sides():
        dice = np.random.default_rng(8)
        X, y = dice.normal(size=(10**6, 8)), dice.normal(size=10**6)
        design = np.column_stack([np.ones(len(y)), X])
        return lambda: ep.fit(X, y, floats=floats).coefficients, lambda: np.linalg.lstsq(design, y)

    return sides


def beside_a_busy_core(sides):
    """The other process lives until the two jobs are dropped."""

    def busy_sides():
        ours, theirs = sides()
        other = subprocess.Popen([sys.executable, "-c", "while True: pass"])
        weakref.finalize(ours, other.kill)
        return ours, theirs

    return busy_sides


def memory():
    return [peak_megabytes(*job) for job in (command(10**7), modelled(10**6), modelled(10**7))]


NUMPY = "NumPy `lstsq`"
RACES = [
    Race("CSV 10⁶×10, 3–4 decimals", "pandas and statsmodels", 0.3, from_file(OLS)),
    Race("CSV 10⁶×10, 3–4 decimals", "pandas and `lstsq`", 1.0, from_file(LSTSQ)),
    Race(
        "CSV 10⁶, two factors crossed, with ANOVA",
        "pandas and statsmodels",
        0.3,
        lambda: (python(*modelled(10**6)), python("-c", ANOVA, file(10**6, 0, True))),
    ),
    Race("CSV 10⁷×10", "exactproj on 10⁶ rows", 11, lambda: (python(*command(10**7)), python(*command(10**6)))),
    Race("CSV 10⁶×10, 17 digits", "pandas and `lstsq`", None, from_file(LSTSQ, short=False)),
    Race("CSV 10⁶, degree 5", "pandas and `polyfit`", None, from_file(POLYFIT, 1, degree=5)),
    Race("CSV 10⁶, degree 5, 17 digits", "pandas and `polyfit`", None, from_file(POLYFIT, 1, False, 5)),
    Race("arrays 10⁶×10, 3–4 decimals", NUMPY, None, from_arrays(10, True, 1)),
    Race("arrays 10⁶, degree 5", NUMPY, None, from_arrays(1, True, 5)),
    Race("arrays 10⁶×8, doubles as binary", NUMPY, 1.0, from_doubles("binary")),
    Race("arrays 10⁶×8, doubles as binary, one core busy", NUMPY, None, beside_a_busy_core(from_doubles("binary"))),
    Race("arrays 10⁶×8, doubles as decimals", NUMPY, 5, from_doubles("decimal")),
    Race("arrays 10⁶, degree 5, 17 digits", NUMPY, None, from_arrays(1, False, 5)),
]

if __name__ == "__main__":
    import polars as pl

    rows, columns, short = map(int, sys.argv[2:])
    if columns:
        X, y = arrays(rows, columns, short)
    pl.DataFrame({**dict(zip(PREDICTORS, X.T)), "y": y} if columns else trial(rows)).write_csv(sys.argv[1])
