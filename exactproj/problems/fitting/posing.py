"""`fit`, `polyfit` and `linfit`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import sympy as sp
from flint import ctx

from exactproj.algebra.enclosure import Enclosure, sharp_minimiser
from exactproj.algebra.least_squares import minimise
from exactproj.errors import InputError, located
from exactproj.exact import build
from exactproj.exact.enclosed import PRECISIONS, working_bits
from exactproj.exact.matrix import Mat
from exactproj.exact.tidy import to_expr
from exactproj.isolation import isolated
from exactproj.problems import options
from exactproj.problems.fitting import gathering
from exactproj.problems.fitting.answer import Fit
from exactproj.problems.fitting.gathering import Gathered
from exactproj.problems.fitting.models import FitModel, Shape, read_model, read_response
from exactproj.problems.given import Given
from exactproj.problems.minimising import minimum
from exactproj.proof.definitions.fits import EnclosedCoefficients
from exactproj.proof.definitions.gram import InnerProducts
from exactproj.proof.facts import Facts
from exactproj.proof.problem import Problem
from exactproj.reading.datasets import Dataset
from exactproj.reading.entries import Floats, NumberLike, Symbols
from exactproj.reading.formulas import ModelFormula, read_formula
from exactproj.reading.points import split_points
from exactproj.reading.reader import MatrixLike, Reader
from exactproj.reading.values import from_values
from exactproj.symbolic import conditions
from exactproj.symbolic.sampling import Y

MODELS = {"power": "1, log(x)", "exponential": "1, x"}  # the basis that each fits log y by
EFFORT = 10**8  # rows times bits, past which the data is not summed again more precisely


@isolated
def fit(
    x: MatrixLike = None,
    y: MatrixLike = None,
    *,
    formula: str | None = None,
    points: MatrixLike = None,
    model: Literal["power", "exponential"] | None = None,
    degree: int | None = None,
    basis: str | Sequence[NumberLike] | None = None,
    intercept: bool = True,
    weights: MatrixLike = None,
    sigma: MatrixLike = None,
    ridge: NumberLike = None,
    penalise_intercept: bool = True,
    data: Any = None,
    response: NumberLike = None,
    skip: int = 0,
    decimal: str = "",
    dates: str = "",
    header: bool | None = None,
    missing: Sequence[Any] | None = None,
    sheet: str | int | None = None,
    encoding: str = "utf-8",
    floats: Floats = "decimal",
    symbols: Symbols = None,
) -> Fit:
    """The least-squares combination of `basis`, or the polynomial of `degree` (by default 1).

    With `data`, a path or a data frame, `x`, `y`, `weights` and `sigma` name its columns, or else a
    `formula` in R's notation gives the model. `sigma` holds known uncertainties. `response` is a
    formula in y to fit in place of y. `model` fits y = Cxʳ or y = Ceᵏˣ by logarithms.
    The keywords from `skip` to `encoding` settle what a file leaves open.

    >>> fit([1, 2, 3], [2, 2, 4]).function
    x + 2/3
    """
    markers = () if missing is None else tuple(missing) if isinstance(missing, list | tuple | set) else (missing,)
    reader = Reader(
        floats,
        symbols,
        skip=skip,
        decimal=decimal,
        dates=dates,
        header=header,
        missing=markers,
        sheet=sheet,
        encoding=encoding,
    )
    if points is not None:
        if any(other is not None for other in (x, y, data)):
            raise InputError("points: give them in place of x, y and data")
        x, y = split_points(reader, points)
    if model is not None:
        if model not in list(MODELS):
            raise InputError(f"model: expected {' or '.join(MODELS)}")
        if any(other is not None for other in (degree, basis, response)):
            raise InputError("model: it stands in place of a degree, a basis and a response, so leave those out")
        basis, response = MODELS[model], "log(y)"
    if weights is not None and sigma is not None:
        raise InputError("give weights or sigma, not both")
    weights, role = (weights, "weights") if sigma is None else (sigma, "sigma")
    if formula is not None and (data is None or any(other is not None for other in (x, y, degree, basis, response))):
        raise InputError("formula: it needs data=, and stands in place of x, y, model, degree, basis and response")
    with located("formula"):
        stated = None if formula is None else read_formula(formula)
    given = Given(reader)
    dataset, model_of = _data(reader, data, x, y, weights, role, stated, Shape(degree, basis, intercept, response))
    terms = model_of(dataset)
    penalty = options.read_ridge(given, ridge)
    dataset, terms, gathered = _gathered(reader, dataset, terms, model_of)
    if dataset.has_sigma and not terms.response.is_Symbol:
        raise InputError(
            f"sigma: it could be the uncertainty of y or of {terms.response}: give the transformed values and "
            "their own uncertainties"
        )
    if not gathered and terms.is_formula and not penalty:
        terms = gathering.without_dependent_terms(reader, terms, dataset)
    penalised = _penalised(terms, penalty, penalise_intercept)
    shrinking, enclosure = build.scaled(penalised, penalty[0, 0]) if penalised and penalty else penalty, None
    if gathered:
        found = minimise(gathered.problem, shrinking)
    else:
        gathered, enclosure = _enclosed(reader, terms, dataset, shrinking)
        found = enclosure.found
    reader.notes += dataset.account()
    for batch in dataset.batches() if dataset.weighted and reader.field.parameters else ():
        given.conditions += [needed for row in batch.listed for needed in conditions.positive(row[-1]) or ()]
    given.arguments |= _arguments(terms, dataset) | {"penalise_intercept": penalise_intercept}
    problem, gram = replace(_problem(reader, terms, dataset, gathered, penalty), D=penalised), gathered.problem
    products = InnerProducts(gram.G, gram.c, gram.s)
    if enclosure:
        enclosed = EnclosedCoefficients(found.x, enclosure.near_inverse, enclosure.covariance, build.scalar(gram.G.n))
        return Fit(given, Facts(problem, (products, enclosed)), found, terms, dataset, gathered)
    return Fit(given, minimum(problem, products, found), found, terms, dataset, gathered)


def polyfit(x: MatrixLike, y: MatrixLike, degree: int, **more: Any) -> Fit:
    """Coefficients ascend from the constant, the reverse of NumPy's `polyfit`."""
    return fit(x, y, degree=degree, **more)


def linfit(x: MatrixLike, y: MatrixLike = None, **more: Any) -> Fit:
    return fit(x, y, degree=1, **more)


def _data(
    reader: Reader, data: Any, x: Any, y: Any, weights: Any, role: str, formula: ModelFormula | None, shape: Shape
) -> tuple[Dataset, Callable[[Dataset], FitModel]]:
    """With the way to its model, which depends on the levels that the data turns out to have."""
    if data is None:
        dataset = from_values(reader, x, y, weights, role)
        unused = [name for name in reader.options.given if name not in ("dates", "missing")]
        if unused and not reader.has_opened_a_file:
            raise InputError(f"{unused[0]} describes a file, but no data= was given")
        return dataset, partial(read_model, reader, shape)
    from exactproj.problems.fitting.coding import coded
    from exactproj.reading.columns import from_table, is_plain
    from exactproj.reading.tables.naming import Request

    reader.note_files(Path(data) if isinstance(data, str) else data)
    reader.saw_decimals = True
    request = Request.of(x, y, weights, role, formula)
    dataset, choice, columns = from_table(data, request, reader.options, binary=reader.binary)
    if not choice.y.expr.is_Symbol:
        if shape.response is not None:
            raise InputError("the response is transformed twice, in y and in response")
        shape = shape._replace(response=choice.y.expr.xreplace(dict.fromkeys(choice.y.expr.free_symbols, Y)))
    if is_plain(choice, request) and not any(source.levels for source in dataset.sources):
        return dataset, partial(read_model, reader, shape)
    if shape.degree not in (None, 1) or shape.basis is not None:
        raise InputError("a factor or a transformed column takes no degree and no basis: write the model as a formula")
    has_intercept = shape.intercept and (not formula or formula.has_intercept)
    if not choice.terms and not has_intercept:
        raise InputError("the model has no term")
    response = read_response(Reader(), shape.response)
    return dataset, partial(coded, choice.terms, has_intercept, columns=columns, response=response)


def _gathered(
    reader: Reader, data: Dataset, model: FitModel, model_of: Callable[[Dataset], FitModel]
) -> tuple[Dataset, FitModel, Gathered | None]:
    """A level that only incomplete rows have is dropped, as in R, and the rows are summed again."""
    gathered = gathering.exactly(reader, model, data)
    if not gathered and any(source.levels for source in data.sources):
        for _ in data.batches():  # the attempt stopped early, and has not met every level
            pass
    if fewer := data.narrowed():
        return _gathered(reader, fewer, model_of(fewer), model_of)
    return data, model, gathered


def _penalised(model: FitModel, ridge: Mat | None, penalise_intercept: bool) -> Mat | None:
    """The identity with a 0 for the intercept, if the ridge leaves that out."""
    if penalise_intercept or not ridge:
        return None
    ones = [int(function.has(*model.variables)) for function in model.basis]
    if all(ones):
        raise InputError("penalise_intercept: the model has no intercept")
    return build.diagonal(ones, len(ones), len(ones))


def _problem(reader: Reader, model: FitModel, data: Dataset, gathered: Gathered, ridge: Mat | None) -> Problem:
    """Only a short fit keeps its points, and only an exact one its A and b."""
    problem = Problem(
        "fit",
        reader.field,
        ridge=ridge,
        basis=model.basis,
        variables=model.variables,
        response=model.response,
        rows_used=build.scalar(gathered.count),
        known_variance=build.scalar(1) if data.has_sigma else None,
    )
    if gathered.count > gathering.SHORT:
        return problem
    problem = replace(
        problem, points=gathering.points_of(gathered.first, data), W=gathering.weights_of(gathered.first, data)
    )
    Z, n = gathered.design, len(model.basis)
    return replace(problem, A=Z.take(None, range(n)), b=Z.column(n)) if Z else problem


def _arguments(model: FitModel, data: Dataset) -> dict[str, Any]:
    k = data.predictors
    plain = sp.symbols(f"x1:{k + 1}")
    return {
        "x": partial(_listed, data, slice(k)),
        "y": partial(_listed, data, k),
        "weights": partial(_listed, data, -1) if data.weighted and not data.has_sigma else None,
        "sigma": partial(_uncertainties, data) if data.has_sigma else None,
        "basis": [u.xreplace(dict(zip(model.variables, plain))) for u in model.basis]
        if model.is_formula
        else model.basis,
        "response": model.response,
    }


def _listed(data: Dataset, part: int | slice) -> list[Any]:
    return [list(map(to_expr, row))[part] for batch in data.batches() for row in batch.rows()]


def _uncertainties(data: Dataset) -> list[Any]:
    return [1 / sp.sqrt(weight) for weight in _listed(data, -1)]


def _enclosed(reader: Reader, model: FitModel, dataset: Dataset, ridge: Mat | None) -> tuple[Gathered, Enclosure]:
    if reader.field.parameters:
        raise InputError("a fit with parameters needs a closed form, and this one has too many values for that")
    n = len(model.basis)
    for bits in PRECISIONS:
        gathered = gathering.in_balls(model, dataset, bits)
        gram = gathered.problem
        with ctx.workprec(working_bits(gram.G, gram.c, gram.s)):
            sharp = sharp_minimiser(gram, ridge, gathered.sums)
        if sharp:
            return gathered, sharp
        if bits >= PRECISIONS[1] and bits * gathered.count > EFFORT:
            break
    raise InputError(
        f"on these {gathered.count:,} points, {bits:,} bits do not settle the fit. The {n} functions of the basis "
        "may be dependent, which values that are not exact cannot show: drop one, or rescale the data"
    )
