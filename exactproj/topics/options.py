"""The inputs that several topics share."""

from exactproj.topics.records import Form, Input

A = Input("A", Form.MATRIX, "the matrix", required=True, positional=True)
B = Input("b", Form.VECTOR, "the vector", required=True, positional=True)
WEIGHTS = Input("weights", Form.MATRIX, "W in the squared length e'We: its diagonal, or the matrix", placeholder="W")
RIDGE = Input("ridge", Form.SCALAR, "add this times |x|^2 to what is minimised", placeholder="NUMBER")
SUBJECT_TO = Input("subject_to", Form.MATRIX, "require Cx = d", arity=2, placeholder=("C", "d"))

ON = Input("on", Form.SCALAR, "the interval; oo is infinity", required=True, arity=2, placeholder=("FROM", "TO"))
WEIGHT = Input("weight", Form.TEXT, "the weight function in the integral")

SYMBOLS = Input("symbols", Form.TEXT, "names such as e or i that are parameters here", placeholder="NAMES")
FLOATS = Input("floats", Form.TEXT, "binary: a decimal stands for the nearest double", choices=("decimal", "binary"))
NUMBERS = (SYMBOLS, FLOATS)

FILES = (
    Input("header", Form.FLAG, "whether a file's first row holds names"),
    Input("sheet", Form.TEXT, "of a workbook: its name, or its number from 1"),
    Input("encoding", Form.TEXT, "of a text file (default: utf-8)", placeholder="NAME"),
    Input("skip", Form.WHOLE, "lines at the top of a file to pass over", placeholder="N"),
    Input(
        "decimal", Form.TEXT, "the decimal mark, where a file leaves it open", placeholder="MARK", choices=(".", ",")
    ),
)

# How a solution is told. These are the keywords of `derivation` that commands and problem files share.
ASK = Input("ask", Form.TEXT, "work only towards these values", arity="+", placeholder="NAME")
PROOFS = Input("proofs", Form.FLAG, "whether the general theory is told too")
AT = Input("at", Form.TEXT, "predict at these points", arity="+", placeholder="POINT")
INTERVAL = Input(
    "interval", Form.TEXT, "at those points: for the mean, or for a new reading", choices=("confidence", "prediction")
)
LEVEL = Input("level", Form.SCALAR, "of the intervals (default: 0.95)", placeholder="NUMBER")
NEW_WEIGHT = Input(
    "new_weight", Form.TEXT, "of a new reading, for the prediction interval of a weighted fit", placeholder="W"
)
ANOVA = Input("anova", Form.FLAG, "whether the page has an analysis of variance (default: for a formula)")

# How a claim is judged.
TOLERANCE = Input("tolerance", Form.SCALAR, "the relative error that a decimal may have", placeholder="NUMBER")
REVEAL = Input("reveal", Form.FLAG, "hold back the numbers that would give the answer away", default=True)

DETAILS = ("steps", "full", "answer")
