"""Every size past which input is refused. docs/limits.md explains each."""

from exactproj.errors import InputError

DIGITS = 100_000  # of a number that an exponent or a power produces
ANSWER_DIGITS = 2_000_000  # of one entry of an answer, estimated before elimination
TOTAL_DIGITS = 2_000_000_000  # of a whole matrix that is about to be formed
ENTRIES = 25_000_000  # of a matrix held in memory
RANK = 2_000  # the smaller side of a rational matrix
QR_RANK = 150  # each column adds a square root
SYMBOLIC_RANK = 41  # the smaller side of any other matrix
RANGE = 1_000_000  # entries that one range such as 1:10 stands for
NESTING = 50  # brackets inside brackets
EXPONENT = 10_000  # on anything but a rational number, in an input or an answer
GENERATORS = 100  # parameters, roots and function values in one input
FIELD_DEGREE = 256  # product of the degrees of the roots in one input
TERMS = 60_000  # in one polynomial
TERM_PRODUCTS = 30_000_000  # in one multiplication of polynomials
EIGENVALUE_DEGREE = 8  # of the minimal polynomial of a squared singular value
BASIS = 500  # functions in a fit
DEGREE = 100  # of a polynomial fit, or of an entry in its parameters
LEVELS = 200  # of one factor
FORMULA_LENGTH = 20_000  # characters of a model in R's notation
FUNCTION_BASIS = 41  # functions in an approximation
INTEGRAL_SECONDS = 20  # spent looking for one closed form
REGIONS = 2_000  # values of the parameters at which one integral is tried
SHOWN_DIGITS = 50  # decimals asked for
STATEMENT_LENGTH = 500  # characters of a statement, and letters of one product in it
STATEMENT_LETTERS = 16  # in a claim and its givens
STATEMENT_POWER = 16
STATEMENT_TERMS = 5_000  # in one multiplication, while a statement is expanded
STATEMENTS = 30  # givens, and links of a claim
PROOF_SECONDS = 8  # spent looking for a proof or a counterexample
PREDICTIONS = 100  # on one page
EXERCISES = 500  # in one sheet
VERSIONS = 500  # of one quiz
EXERCISE_SIZE = 8  # rows or columns of an exercise


def require(size: float, limit: int, what: str) -> None:
    """Refuse `what` if its size is past the limit."""
    if size > limit:
        raise InputError(f"{what} is too large: the limit is {limit:,}")
