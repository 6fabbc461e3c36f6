"""The language of general statements. Each means a few plain ones, and only those are proved or tried."""

from collections.abc import Iterator
from functools import reduce

from exactproj.exact import build
from exactproj.exact.rational import RationalMat
from exactproj.proof import terms as t
from exactproj.proof.record import Record
from exactproj.proof.terms import ZERO, Term

Shape = tuple[str, str]
ONE = "1"
SCALAR = (ONE, ONE)
PROPERTIES = {
    **{word: f"is {word}" for word in "square symmetric skew-symmetric idempotent orthogonal invertible".split()},
    "projection": "is a projection",
    "unit": "is a unit vector",
    "definite": "is positive definite",
    "orthonormal": "has orthonormal columns",
    "independent": "has independent columns",
    "independent rows": "has independent rows",
}


class Space(Record):
    kind: str  # col, row or null of a term, or perp of a space
    of: Term | Space


class Statement(Record):
    """A relation between two sides, or one of the PROPERTIES of the left alone.

    The plain relations are =, >= and >; square, independent, invertible and definite; and three between the
    matrices A and B: `within` for col(A) in col(B), `kernel` for null(A) in null(B), `filled` for null(A) in col(B).
    Between complex scalars, an inequality also says that their difference is real.
    """

    relation: str
    left: Term | Space
    right: Term | Space | None = None

    @property
    def sides(self) -> tuple[Term, Term]:
        """Of a plain statement. One that has no right side has zero there."""
        if not isinstance(self.left, Term) or isinstance(self.right, Space):
            raise ValueError("a space stands where a matrix must")
        return self.left, self.right or ZERO


class Asked(Record):
    """Whether the claims follow from the givens, wherever the inverses that are written in them exist."""

    givens: tuple[Statement, ...]
    claims: tuple[Statement, ...]
    is_real: bool = True  # or else the entries are complex, and a transpose conjugates them


def equation(left: Term, right: Term = ZERO) -> Statement:
    return Statement("=", left, right)


def transposed(term: Term) -> Term:
    return term.term if isinstance(term, t.Adjoint) else term.H


def times(*factors: Term) -> Term:
    """Unlike `*`, this keeps each factor whole, since one may be a scalar that is written as a product."""
    return t.Product(factors)


def meaning(statement: Statement) -> Iterator[Statement]:
    """In order: what follows "M is square" need make sense only if it is."""
    relation, left, right = statement.relation, statement.left, statement.right
    if relation in PROPERTIES:
        yield from _property(relation, statement.sides[0])
    elif relation == "=" and isinstance(left, Space) and isinstance(right, Space):
        yield from (_inclusion(left, right), _inclusion(right, left))
    elif relation == "in" and isinstance(right, Space):
        yield _inclusion(_as_space(left), right)
    elif relation == "perp" and right is not None:
        yield _inclusion(_as_space(left), Space("perp", _as_space(right)))
    elif relation == "!=" and shape(gap := _gap(statement))[1] == ONE:
        yield Statement("invertible" if shape(gap) == SCALAR else "independent", gap)
    elif relation in ("=", ">=", ">"):
        yield Statement(relation, *statement.sides)
    elif relation in ("<=", "<"):
        yield Statement(relation.replace("<", ">"), *statement.sides[::-1])
    else:
        raise ValueError(f"no statement is made with {relation}")


def _property(name: str, M: Term) -> Iterator[Statement]:
    if name not in ("unit", "orthonormal", "independent", "independent rows", "invertible"):
        yield Statement("square", M)
    if name in ("symmetric", "projection", "definite", "skew-symmetric"):
        yield equation(M.H, t.Negative(M) if name == "skew-symmetric" else M)
    if name in ("idempotent", "projection"):
        yield equation(t.Square(M), M)
    if name in ("orthogonal", "orthonormal", "unit"):
        yield equation(times(M.H, M), identity(shape(M)[1]))
    if name in ("independent", "invertible", "definite"):
        yield Statement(name, M)
    if name == "independent rows":
        yield Statement("independent", transposed(M))


def _as_space(side: Term | Space) -> Space:
    return side if isinstance(side, Space) else Space("col", side)


def _spanned_or_solved(space: Space) -> tuple[bool, Term]:
    """(True, M) for the column space of M, and (False, M) for its null space. Each is the complement of the other
    for Mᵀ, by the fundamental theorem of linear algebra."""
    if space.kind == "perp" and isinstance(space.of, Space):
        is_spanned, M = _spanned_or_solved(space.of)
        return not is_spanned, transposed(M)
    if space.kind not in ("col", "row", "null") or not isinstance(space.of, Term):
        raise ValueError("a space is col, row or null of a matrix, or perp of a space")
    return space.kind != "null", transposed(space.of) if space.kind == "row" else space.of


def _inclusion(inner: Space, outer: Space) -> Statement:
    (is_spanned, A), (is_in_span, B) = map(_spanned_or_solved, (inner, outer))
    if shape(A)[0 if is_spanned else 1] != shape(B)[0 if is_in_span else 1]:
        raise ValueError("two spaces have different dimensions around them")
    if is_spanned:
        return Statement("within", A, B) if is_in_span else equation(times(B, A))
    return Statement("filled" if is_in_span else "kernel", A, B)


def _gap(statement: Statement) -> Term:
    left, right = statement.sides
    return left if right == ZERO else right if left == ZERO else left - right


def identity(size: str) -> Term:
    return t.Constant(build.scalar(1)) if size == ONE else t.Unit(size)


def shape(term: Term) -> Shape:
    """Raises ValueError unless the term makes sense for all values of the letters that its sizes are."""
    match term:
        case t.Variable(_, rows, columns):
            return rows, columns
        case t.Product(factors):
            return reduce(_shape_of_product, map(shape, factors), SCALAR)
        case t.Unit(size) if size != ONE:
            return size, size
        case t.Constant(M) if M.shape == (1, 1) and isinstance(M, RationalMat):
            return SCALAR
        case t.Group(inner) | t.Negative(inner):
            return shape(inner)
        case t.Adjoint(inner) | t.Pseudoinverse(inner):
            return shape(inner)[::-1]
        case t.Sum(terms) if len(shapes := {shape(part) for part in terms if part != ZERO}) == 1:
            return shapes.pop()
        case t.Quotient(top, bottom) if shape(bottom) == SCALAR:
            return shape(top)
        case t.Square(inner) | t.Power(inner) | t.Inverse(inner) | t.Trace(inner) if (
            len(set(found := shape(inner))) == 1
        ):
            return SCALAR if isinstance(term, t.Trace) else found
        case t.NormSquared(inner, weight) if (found := shape(inner)) and (
            not weight or shape(weight) == (found[0],) * 2
        ):
            return SCALAR
    raise ValueError(f"the sizes in a {type(term).__name__} do not fit")


def _shape_of_product(left: Shape, right: Shape) -> Shape:
    if SCALAR in (left, right):
        return right if left == SCALAR else left
    if left[1] != right[0]:
        raise ValueError("the sizes in a product do not fit")
    return left[0], right[1]
