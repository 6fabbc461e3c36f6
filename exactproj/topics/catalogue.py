"""The record of each topic."""

from exactproj.topics.options import (
    ANOVA,
    AT,
    FILES,
    INTERVAL,
    LEVEL,
    NEW_WEIGHT,
    NUMBERS,
    ON,
    RIDGE,
    SUBJECT_TO,
    WEIGHT,
    WEIGHTS,
    A,
    B,
)
from exactproj.topics.records import Definition, Form, Input, Output, Practice, Sample, Topic

LINE = '"1 1; 1 2; 1 3"'
FINDINGS, CRITERIA, MAKERS = "exactproj.proof.definitions", "exactproj.proof.criteria", "exactproj.teaching.makers"
SUBSPACE = "spanning columns, or equations"

RANK, SSE = (
    Output("rank", Form.SCALAR, words="the rank"),
    Output("sse", Form.SCALAR, is_about_b=True, words="the squared error"),
)
P = Output("P", Form.MATRIX, criteria=f"{CRITERIA}:projector")
NULL_BASIS = Output("null_basis", Form.BASIS, criteria=f"{CRITERIA}:null_basis", words="every solution")
ORTHOGONAL_BASIS = Output(
    "orthogonal_basis", Form.BASIS, criteria=f"{CRITERIA}:orthogonal_basis", words="an orthogonal basis"
)
COEFFICIENTS = Output("coefficients", Form.VECTOR, "x_hat", f"{CRITERIA}:minimiser", words="the coefficients {x_hat}")
FUNCTION = Output("function", Form.FUNCTION, "x_hat", f"{CRITERIA}:minimiser", words="the function")
WORKING = (Output("AtA", Form.MATRIX), Output("Atb", Form.VECTOR, is_about_b=True))

SOLVE = Topic(
    name="solve",
    title="Least squares",
    samples=(
        Sample("A line through three points", {"A": "1 1\n1 2\n1 3", "b": "2 2 4"}),
        Sample("A system of equations", {"A": "x + y = 2\nx - y = 1\n2x + y = 4"}),
        Sample("Dependent columns", {"A": "1 2\n2 4\n1 2", "b": "1 1 3"}),
        Sample("With a parameter", {"A": "1 1\n1 a\n1 1", "b": "1 2 3"}),
    ),
    summary="the least-squares solution of Ax = b",
    example=f'{LINE} "2 2 4"',
    home="exactproj.problems.solving",
    inputs=(
        A._replace(help="the matrix, or a system of equations"),
        B._replace(form=Form.MATRIX, help="the vector, or several as columns", required=False),
        Input("unknowns", Form.TEXT, "their names, in order", placeholder="NAMES"),
        WEIGHTS,
        RIDGE,
        SUBJECT_TO,
        *NUMBERS,
        *FILES,
    ),
    outputs=(
        Output("x_hat", Form.VECTOR, criteria=f"{CRITERIA}:minimiser", is_about_b=True),
        NULL_BASIS,
        Output(
            "projection",
            Form.VECTOR,
            criteria=f"{CRITERIA}:projection",
            is_about_b=True,
            words="the projection {projection}",
        ),
        Output("error", Form.VECTOR, criteria=f"{CRITERIA}:error", is_about_b=True, words="the error {error}"),
        SSE,
        Output("distance", Form.SCALAR, is_about_b=True, words="the least distance"),
        P,
        RANK,
    ),
    definition=Definition(
        f"{FINDINGS}.least_squares:SOLVE",
        answer="x_hat",
        given=("A", "b"),
        optional=("W", "ridge", "C", "d"),
        formulas=("unknowns",),
        takes_several_sides=True,
    ),
    routes=("normal", "inverse", "orthogonal", "qr", "pinv", "svd"),
    has_picture=True,
    solver="solution",
    practices=(Practice("solve", f"{MAKERS}:SOLVE"), Practice("sides", f"{MAKERS}:SIDES")),
    working=WORKING,
)

PROJECT = SOLVE._replace(
    name="project",
    title="Projection of a vector",
    samples=(
        Sample("Onto a plane", {"b": "1 1 4", "onto": "span{(1, 0, 1), (0, 1, -1)}"}),
        Sample("Onto a line", {"b": "1 3", "onto": "2\n1"}),
        Sample("Onto a plane that misses 0", {"b": "1 1 1", "onto": "x - 2y - z = 4"}),
    ),
    summary="the projection of b onto a subspace, or onto a line or plane that misses 0",
    example='"1 1 1" --onto "x - 2y - z = 0"',
    inputs=(
        B,
        Input("onto", Form.MATRIX, SUBSPACE, required=True, is_spanning=True),
        Input("through", Form.VECTOR, "a point of the line or plane, if it misses 0", placeholder="POINT"),
        WEIGHTS,
        *NUMBERS,
        *FILES,
    ),
    definition=SOLVE.definition._replace(
        optional=("E", "h", "origin", "W"), formulas=("coordinates",), takes_several_sides=False
    ),
    routes=(*SOLVE.routes, "normal_vector"),
    practices=(Practice("project", f"{MAKERS}:PROJECT"), Practice("plane", f"{MAKERS}:PLANE", (3, 1))),
)

PROJECTOR = Topic(
    name="projector",
    title="Projection matrix",
    samples=(
        Sample("Onto a column space", {"A": "1 1\n1 2\n1 3"}),
        Sample("Onto a plane", {"A": "x + y + z = 0"}),
    ),
    summary="the matrix that projects onto a subspace",
    example='"x + y + z = 0"',
    home="exactproj.problems.solving",
    inputs=(
        A._replace(help=SUBSPACE, is_spanning=True),
        Input("dimension", Form.WHOLE, "of the space, if equations leave out its last coordinates"),
        WEIGHTS,
        *NUMBERS,
        *FILES,
    ),
    outputs=(P, RANK),
    definition=Definition(
        f"{FINDINGS}.least_squares:PROJECTOR", answer="P", given=("A",), optional=("E", "W"), formulas=("coordinates",)
    ),
    solver="projection_matrix",
    routes=("normal", "orthogonal", "qr", "normal_vector"),
    practices=(Practice("projector", f"{MAKERS}:PROJECTOR"),),
)

COMPLEMENT = Topic(
    name="complement",
    title="Orthogonal complement",
    samples=(
        Sample("Of a plane", {"S": "span{(1, -1, 2), (1, 0, -1)}"}),
        Sample("Of two equations", {"S": "x1 + x2 = 0\nx3 - x4 = 0"}),
    ),
    summary="the orthogonal complement of a subspace",
    example='"span{(1, -1, 2), (1, 0, -1)}"',
    home="exactproj.problems.complements",
    inputs=(A._replace(name="S", help=SUBSPACE, is_spanning=True), *PROJECTOR.inputs[1:]),
    outputs=(
        Output("basis", Form.BASIS, "complement", f"{CRITERIA}:complement_basis", words="a basis"),
        P._replace(criteria=""),
        RANK,
    ),
    definition=PROJECTOR.definition._replace(findings=f"{FINDINGS}.complements:COMPLEMENT", answer="complement"),
    solver="perpendicular",
    practices=(Practice("complement", f"{MAKERS}:COMPLEMENT", (4, 2)),),
)

PINV = Topic(
    name="pinv",
    title="Pseudoinverse",
    samples=(
        Sample("Independent columns", {"A": "1 1\n1 2\n1 3"}),
        Sample("Rank one", {"A": "1 2\n2 4"}),
    ),
    summary="the pseudoinverse",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, *NUMBERS, *FILES),
    outputs=(Output("pinv", Form.MATRIX, criteria=f"{CRITERIA}:pseudoinverse"), RANK),
    definition=Definition(f"{FINDINGS}.factors:PINV", answer="pinv", given=("A",)),
    solver="pseudoinverse",
    practices=(Practice("pinv", f"{MAKERS}:PINV"),),
)

QR = Topic(
    name="qr",
    title="QR factorisation",
    samples=(
        Sample("Two columns", {"A": "1 1\n2 0\n2 4"}),
        Sample("Three columns", {"A": "1 1 0\n1 0 1\n0 1 1"}),
    ),
    summary="the QR factorisation, by Gram-Schmidt",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A._replace(is_spanning=True), WEIGHTS, *NUMBERS, *FILES),
    outputs=(
        Output("Q", Form.MATRIX, criteria=f"{CRITERIA}:q_factor"),
        Output("R", Form.MATRIX, criteria=f"{CRITERIA}:r_factor"),
        ORTHOGONAL_BASIS,
        RANK,
    ),
    definition=Definition(f"{FINDINGS}.factors:QR", answer="Q", given=("A",), optional=("W",)),
    solver="factorisation",
    practices=(Practice("qr", f"{MAKERS}:QR"),),
)

GRAM_SCHMIDT = Topic(
    name="gram_schmidt",
    title="Gram–Schmidt",
    samples=(
        Sample("Vectors", {"vectors": "(1, 1, 0), (1, 0, 1)"}),
        Sample("Polynomials", {"vectors": "1, x, x^2", "on": ["-1", "1"]}),
    ),
    summary="an orthogonal basis for the span of vectors or functions",
    example='"(1, 1, 0), (1, 0, 1)"',
    home="exactproj.problems.orthogonalising",
    inputs=(
        A._replace(name="vectors", help='a list, or the columns of a matrix; with --on, functions such as "1, x, x^2"'),
        WEIGHTS,
        ON._replace(required=False),
        WEIGHT,
        *NUMBERS,
        *FILES,
    ),
    outputs=(
        ORTHOGONAL_BASIS,
        Output("orthonormal_basis", Form.BASIS, "Q", f"{CRITERIA}:orthonormal_basis", words="an orthonormal basis"),
        RANK,
    ),
    definition=QR.definition._replace(formulas=("weight", "variable", "interval", "basis")),
    solver="orthogonalisation",
    practices=(
        Practice("gram_schmidt", f"{MAKERS}:GRAM_SCHMIDT", (3, 3)),
        Practice("polynomials", f"{MAKERS}:POLYNOMIALS", (3, 3)),
    ),
)

SVD = Topic(
    name="svd",
    title="Singular value decomposition",
    samples=(
        Sample("A tall matrix", {"A": "1 1\n1 0\n0 1"}),
        Sample("Rank one", {"A": "1 -1\n-2 2"}),
    ),
    summary="the singular value decomposition",
    example=LINE,
    home="exactproj.problems.factoring",
    inputs=(A, Input("full", Form.FLAG, "make U and V square", default=False), *NUMBERS, *FILES),
    outputs=(
        Output("U", Form.MATRIX, criteria=f"{CRITERIA}:left_vectors"),
        Output("S", Form.MATRIX, criteria=f"{CRITERIA}:sigma"),
        Output("V", Form.MATRIX, criteria=f"{CRITERIA}:right_vectors"),
        Output("singular_values", Form.VECTOR, criteria=f"{CRITERIA}:singular_values", words="the singular values"),
        RANK,
    ),
    definition=Definition(f"{FINDINGS}.factors:SVD", answer="U", given=("A",)),
    solver="decomposition",
    practices=(Practice("svd", f"{MAKERS}:SVD"),),
)

FIT = Topic(
    name="fit",
    title="Fit to points",
    samples=(
        Sample("A line", {"points": "(1, 2), (2, 2), (3, 4)"}),
        Sample(
            "A parabola, from a spreadsheet",
            {"points": "time\theight\n0\t0.2\n1\t14.9\n2\t20.3\n3\t15.4\n4\t1.1", "degree": "2"},
        ),
        Sample("A power law", {"points": "(1, 3), (2, 12), (4, 48)", "model": "power"}),
    ),
    summary="a curve through data, with its statistics",
    example='--x "1 2 3" --y "2 2 4"',
    home="exactproj.problems.fitting.posing",
    inputs=(
        Input("data", Form.TABLE, "a table: CSV, TSV, text, xlsx, Parquet, or -", positional=True),
        Input("x", Form.TEXT, "the predictors: columns of the table, or else values", arity="+"),
        Input("y", Form.TEXT, "the response: a column, a formula such as log(column), or else values"),
        Input("formula", Form.TEXT, 'in place of x and y, in R\'s notation, such as "mass ~ length * species"'),
        Input(
            "points",
            Form.MATRIX,
            'in place of x and y, such as "(1, 2), (2, 2), (3, 4)", or pasted columns with y last',
        ),
        Input("model", Form.TEXT, "y = Cx^r or y = Ce^(kx), fitted by logarithms", choices=("power", "exponential")),
        Input("degree", Form.WHOLE, "of the polynomial (default: 1); several are compared", arity="+"),
        Input("basis", Form.TEXT, 'the functions, such as "1, x, sin(x)"'),
        Input("intercept", Form.FLAG, "leave out the constant", default=True),
        Input("weights", Form.TEXT, "a column, or else values"),
        Input("sigma", Form.TEXT, "the known uncertainty of each y: a column, or else values"),
        Input("penalise_intercept", Form.FLAG, "leave the intercept out of the ridge", default=True),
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
        Output("residuals", Form.VECTOR, key="error", words="the residuals {error}"),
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
        answer="x_hat",
        given=("G", "c", "s", "rows_used"),  # a long fit starts from its Gram matrix
        optional=("points", "A", "b", "W", "ridge", "D", "known_variance"),
        formulas=("basis", "variables", "response"),
    ),
    routes=("normal", "inverse", "orthogonal", "qr"),
    has_picture=True,
    working=(*WORKING, FUNCTION),
    telling=(AT, INTERVAL, LEVEL, NEW_WEIGHT, ANOVA),
    practices=(Practice("fit", f"{MAKERS}:FIT", (4, 2)),),
)

APPROXIMATE = Topic(
    name="approximate",
    title="Approximation of a function",
    samples=(
        Sample("The best line for eˣ", {"f": "exp(x)", "on": ["0", "1"], "degree": "1"}),
        Sample("A Fourier sum", {"f": "x", "on": ["-pi", "pi"], "basis": "fourier", "degree": "3"}),
    ),
    summary="the best approximation of a function",
    example='"exp(x)" --degree 2 --on 0 1',
    home="exactproj.problems.approximation",
    inputs=(
        Input("f", Form.TEXT, "the function", required=True, positional=True),
        ON,
        Input("degree", Form.WHOLE, "of the polynomial or Fourier sum (default: 1)"),
        Input("basis", Form.TEXT, 'functions such as "1, sin(x)"; or legendre or fourier, with --degree'),
        WEIGHT,
        *NUMBERS,
    ),
    outputs=(COEFFICIENTS, SSE, RANK),
    definition=Definition(
        f"{FINDINGS}.least_squares:APPROXIMATE",
        answer="x_hat",
        formulas=("f", "weight", "variable", "interval", "basis"),
    ),
    routes=("normal", "inverse"),
    has_picture=True,
    working=(FUNCTION,),
)
