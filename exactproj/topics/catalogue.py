"""The record of each topic."""

from exactproj.topics.options import FILES, NUMBERS, RIDGE, SUBJECT_TO, WEIGHTS, A, B
from exactproj.topics.records import Definition, Form, Input, Output, Topic

LINE = '"1 1; 1 2; 1 3"'
PROPERTIES = "exactproj.proof.definitions"
SUBSPACE = "spanning columns, or equations"

RANK, SSE = Output("rank", Form.SCALAR), Output("sse", Form.SCALAR)
P, NULL_BASIS = Output("P", Form.MATRIX), Output("null_basis", Form.BASIS)
COEFFICIENTS = Output("coefficients", Form.VECTOR, key="x_hat")

SOLVE = Topic(
    name="solve",
    summary="the least-squares solution of Ax = b",
    example=f'{LINE} "2 2 4"',
    home="exactproj.problems.solving",
    inputs=(A, B, WEIGHTS, RIDGE, SUBJECT_TO, *NUMBERS, *FILES),
    outputs=(
        Output("x_hat", Form.VECTOR),
        NULL_BASIS,
        Output("projection", Form.VECTOR),
        Output("error", Form.VECTOR),
        SSE,
        Output("distance", Form.SCALAR),
        P,
        RANK,
    ),
    definition=Definition(f"{PROPERTIES}:SOLVE", given=("A", "b"), optional=("W", "ridge", "C", "d")),
    routes=("normal", "inverse", "qr", "pinv", "svd"),
    has_picture=True,
    is_judged=True,
    exercise_shape=(3, 2),
)

PROJECT = SOLVE._replace(
    name="project",
    summary="the projection of b onto a subspace",
    example='"1 1 1" --onto "x - 2y - z = 0"',
    inputs=(B, Input("onto", Form.MATRIX, SUBSPACE, required=True), WEIGHTS, *NUMBERS, *FILES),
    definition=SOLVE.definition._replace(optional=("E", "W"), formulas=("coordinates",)),
)

PROJECTOR = Topic(
    name="projector",
    summary="the matrix that projects onto a subspace",
    example=LINE,
    home="exactproj.problems.solving",
    inputs=(
        A._replace(help=SUBSPACE),
        Input("dimension", Form.WHOLE, "of the space, if equations leave out its last coordinates"),
        WEIGHTS,
        *NUMBERS,
        *FILES,
    ),
    outputs=(P, RANK),
    definition=Definition(f"{PROPERTIES}:PROJECTOR", given=("A",), optional=("E", "W"), formulas=("coordinates",)),
    is_judged=True,
    exercise_shape=(3, 2),
)

PINV = Topic(
    name="pinv",
    summary="the pseudoinverse",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, *NUMBERS, *FILES),
    outputs=(Output("pinv", Form.MATRIX), RANK),
    definition=Definition(f"{PROPERTIES}:PINV", given=("A",)),
    is_judged=True,
    exercise_shape=(3, 2),
)

QR = Topic(
    name="qr",
    summary="the QR factorisation, by Gram-Schmidt",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, WEIGHTS, *NUMBERS, *FILES),
    outputs=(Output("Q", Form.MATRIX), Output("R", Form.MATRIX), Output("orthogonal_basis", Form.BASIS), RANK),
    definition=Definition(
        f"{PROPERTIES}:QR",
        given=("A",),
        optional=("W",),
        sizes={"Q": "mr", "R": "rn", "V": "mr", "orthogonal_basis": "mr"},
    ),
    is_judged=True,
    exercise_shape=(3, 2),
)

SVD = Topic(
    name="svd",
    summary="the singular value decomposition",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, Input("full", Form.FLAG, "make U and V square", default=False), *NUMBERS, *FILES),
    outputs=(*(Output(name, Form.MATRIX) for name in "USV"), Output("singular_values", Form.VECTOR), RANK),
    definition=Definition(
        f"{PROPERTIES}:SVD", given=("A",), sizes={"U": "mu", "S": "uv", "V": "nv", "singular_values": "q1"}
    ),
    is_judged=True,
    exercise_shape=(3, 2),
)

FIT = Topic(
    name="fit",
    summary="a curve through data, with its statistics",
    example='--x "1 2 3" --y "2 2 4"',
    home="exactproj.problems.fitting.posing",
    inputs=(
        Input("data", Form.TABLE, "a table: CSV, TSV, text, xlsx, Parquet, or -", positional=True),
        Input("x", Form.TEXT, "the predictors: columns of the table, or else values", arity="+"),
        Input("y", Form.TEXT, "the response: a column, a formula such as log(column), or else values"),
        Input("degree", Form.WHOLE, "of the polynomial (default: 1); several are compared", arity="+"),
        Input("basis", Form.TEXT, 'the functions, such as "1, x, sin(x)"'),
        Input("intercept", Form.FLAG, "leave out the constant", default=True),
        Input("weights", Form.TEXT, "a column, or else values"),
        Input("response", Form.TEXT, "fit this formula in y, such as log(y)", placeholder="FORMULA"),
        Input("missing", Form.TEXT, "further cells that mean that there is no value", arity="+", placeholder="CELL"),
        Input("dates", Form.TEXT, "their order, where a file leaves it open", choices=("ymd", "dmy", "mdy")),
        RIDGE,
        *NUMBERS,
        *FILES,
    ),
    outputs=(
        COEFFICIENTS,
        NULL_BASIS,
        Output("residuals", Form.VECTOR, key="error"),
        Output("rows_used", Form.SCALAR),
        RANK,
        SSE,
        *(Output(name, Form.SCALAR) for name in ("r_squared", "adjusted_r_squared", "residual_sd", "f_statistic")),
        Output("standard_errors", Form.VECTOR),
        Output("t_values", Form.VECTOR),
    ),
    definition=Definition(
        f"{PROPERTIES}:FIT",
        given=("G", "c", "s", "rows_used"),  # a long fit starts from its Gram matrix
        optional=("points", "A", "b", "W", "ridge"),
        formulas=("basis", "variables", "response"),
    ),
    routes=("normal", "inverse"),
    has_picture=True,
    exercise_shape=(4, 2),
)

APPROXIMATE = Topic(
    name="approximate",
    summary="the best approximation of a function",
    example='"exp(x)" --degree 2 --on 0 1',
    home="exactproj.problems.approximation",
    inputs=(
        Input("f", Form.TEXT, "the function", required=True, positional=True),
        Input("on", Form.SCALAR, "the interval; oo is infinity", required=True, arity=2, placeholder=("FROM", "TO")),
        Input("degree", Form.WHOLE, "of the polynomial or Fourier sum (default: 1)"),
        Input("basis", Form.TEXT, 'functions such as "1, sin(x)"; or legendre or fourier, with --degree'),
        Input("weight", Form.TEXT, "the weight function in the integral"),
        *NUMBERS,
    ),
    outputs=(COEFFICIENTS, SSE, RANK),
    definition=Definition(f"{PROPERTIES}:APPROXIMATE", formulas=("f", "weight", "variable", "interval", "basis")),
    routes=("normal", "inverse"),
    has_picture=True,
)
