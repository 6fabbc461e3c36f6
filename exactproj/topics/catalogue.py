"""The record of each topic."""

from exactproj.topics.options import FILES, NUMBERS, RIDGE, SUBJECT_TO, WEIGHTS, A, B
from exactproj.topics.records import Definition, Form, Input, Output, Practice, Topic

LINE = '"1 1; 1 2; 1 3"'
FINDINGS, CRITERIA, MAKERS = "exactproj.proof.definitions", "exactproj.proof.criteria", "exactproj.teaching.makers"
SUBSPACE = "spanning columns, or equations"

RANK, SSE = Output("rank", Form.SCALAR), Output("sse", Form.SCALAR, is_about_b=True)
P = Output("P", Form.MATRIX, criteria=f"{CRITERIA}:projector")
NULL_BASIS = Output("null_basis", Form.BASIS, criteria=f"{CRITERIA}:null_basis")
COEFFICIENTS = Output("coefficients", Form.VECTOR, key="x_hat")

SOLVE = Topic(
    name="solve",
    summary="the least-squares solution of Ax = b",
    example=f'{LINE} "2 2 4"',
    home="exactproj.problems.solving",
    inputs=(A, B, WEIGHTS, RIDGE, SUBJECT_TO, *NUMBERS, *FILES),
    outputs=(
        Output("x_hat", Form.VECTOR, criteria=f"{CRITERIA}:minimiser", is_about_b=True),
        NULL_BASIS,
        Output("projection", Form.VECTOR, criteria=f"{CRITERIA}:projection", is_about_b=True),
        Output("error", Form.VECTOR, criteria=f"{CRITERIA}:error", is_about_b=True),
        SSE,
        Output("distance", Form.SCALAR, is_about_b=True),
        P,
        RANK,
    ),
    definition=Definition(f"{FINDINGS}.least_squares:SOLVE", given=("A", "b"), optional=("W", "ridge", "C", "d")),
    routes=("normal", "inverse", "qr", "pinv", "svd"),
    has_picture=True,
    solver="solution",
    practice=Practice(f"{MAKERS}:SOLVE"),
)

PROJECT = SOLVE._replace(
    name="project",
    summary="the projection of b onto a subspace",
    example='"1 1 1" --onto "x - 2y - z = 0"',
    inputs=(B, Input("onto", Form.MATRIX, SUBSPACE, required=True), WEIGHTS, *NUMBERS, *FILES),
    definition=SOLVE.definition._replace(optional=("E", "W"), formulas=("coordinates",)),
    practice=Practice(f"{MAKERS}:PROJECT"),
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
    definition=Definition(
        f"{FINDINGS}.least_squares:PROJECTOR", given=("A",), optional=("E", "W"), formulas=("coordinates",)
    ),
    solver="projection_matrix",
    practice=Practice(f"{MAKERS}:PROJECTOR"),
)

PINV = Topic(
    name="pinv",
    summary="the pseudoinverse",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, *NUMBERS, *FILES),
    outputs=(Output("pinv", Form.MATRIX, criteria=f"{CRITERIA}:pseudoinverse"), RANK),
    definition=Definition(f"{FINDINGS}.factors:PINV", given=("A",)),
    solver="pseudoinverse",
    practice=Practice(f"{MAKERS}:PINV"),
)

QR = Topic(
    name="qr",
    summary="the QR factorisation, by Gram-Schmidt",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, WEIGHTS, *NUMBERS, *FILES),
    outputs=(
        Output("Q", Form.MATRIX, criteria=f"{CRITERIA}:q_factor"),
        Output("R", Form.MATRIX, criteria=f"{CRITERIA}:r_factor"),
        Output("orthogonal_basis", Form.BASIS, criteria=f"{CRITERIA}:orthogonal_basis"),
        RANK,
    ),
    definition=Definition(f"{FINDINGS}.factors:QR", given=("A",), optional=("W",)),
    solver="factorisation",
    practice=Practice(f"{MAKERS}:QR"),
)

SVD = Topic(
    name="svd",
    summary="the singular value decomposition",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, Input("full", Form.FLAG, "make U and V square", default=False), *NUMBERS, *FILES),
    outputs=(
        Output("U", Form.MATRIX, criteria=f"{CRITERIA}:left_vectors"),
        Output("S", Form.MATRIX, criteria=f"{CRITERIA}:sigma"),
        Output("V", Form.MATRIX, criteria=f"{CRITERIA}:right_vectors"),
        Output("singular_values", Form.VECTOR, criteria=f"{CRITERIA}:singular_values"),
        RANK,
    ),
    definition=Definition(f"{FINDINGS}.factors:SVD", given=("A",)),
    solver="decomposition",
    practice=Practice(f"{MAKERS}:SVD"),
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
        *(
            Output(name, Form.SCALAR, is_statistic=True)
            for name in ("r_squared", "adjusted_r_squared", "residual_sd", "f_statistic")
        ),
        Output("standard_errors", Form.VECTOR, is_statistic=True),
        Output("t_values", Form.VECTOR, is_statistic=True),
    ),
    definition=Definition(
        f"{FINDINGS}.fits:FIT",
        given=("G", "c", "s", "rows_used"),  # a long fit starts from its Gram matrix
        optional=("points", "A", "b", "W", "ridge"),
        formulas=("basis", "variables", "response"),
    ),
    routes=("normal", "inverse"),
    has_picture=True,
    practice=Practice(f"{MAKERS}:FIT", (4, 2)),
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
    definition=Definition(
        f"{FINDINGS}.functions:APPROXIMATE", formulas=("f", "weight", "variable", "interval", "basis")
    ),
    routes=("normal", "inverse"),
    has_picture=True,
)
