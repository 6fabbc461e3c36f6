"""The grammar of one statement, by recursive descent. Each term carries its shape."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.exact import build
from exactproj.proof import terms as t
from exactproj.proof.statements import ONE, SCALAR, Shape, Space, Statement
from exactproj.proving.sizes import Sizes
from exactproj.proving.spelling import NAME, SPACES, tokenised
from exactproj.reading.literals import decimal

RELATIONS = ("=", "<=", ">=", "<", ">", "!=", "in", "perp")


class Sized(NamedTuple):
    term: t.Term
    shape: Shape | None  # None for 0, which fits any
    text: str  # as it was written, for messages


class Parser:
    def __init__(self, text: str, sizes: Sizes) -> None:
        self.written, self.sizes, self.bars, self.depth = text, sizes, 0, 0
        with located(f"in {quoted(text)}"):
            tokens, self.property = tokenised(text)
        self.tokens = ["", *reversed(tokens)]

    def statements(self, is_given: bool) -> list[Statement]:
        sides, relations = [self.side()], list[str]()
        while relation := self.take(*RELATIONS):
            relations.append(relation)
            sides.append(self.side())
        self.expect("")
        if bool(self.property) == bool(relations):
            raise self.error(
                "expected one relation such as =, <=, in or perp, or else a property such as “is symmetric”"
            )
        if self.property:
            return [self.described(sides[0], is_given)]
        return [self.related(relation, *pair) for relation, pair in zip(relations, pairwise(sides))]

    def described(self, side: Sized, is_given: bool) -> Statement:
        """A given that needs a square matrix makes it square. A claim does not, and is false where it is not."""
        rows, columns = self.matrix(side)
        if self.property == "definite" and not is_given:
            raise self.error("“positive definite” can only be given; claim x'Ax >= 0 in its place")
        if self.property == "unit" and (columns != ONE or rows == ONE):
            raise self.error(f"{side.text} is not a vector")
        if is_given and self.property not in ("unit", "orthonormal", "independent", "independent rows"):
            self.fit(rows, columns, f"{side.text} is {_noun(side)}, so it cannot be square")
        return Statement(self.property, side.term)

    def related(self, relation: str, left: Sized, right: Sized) -> Statement:
        spaces = [isinstance(side.term, Space) for side in (left, right)]
        if relation in ("in", "perp") or any(spaces):
            is_formed = relation == "perp" or spaces[1] and (relation == "in" or relation == "=" and spaces[0])
            if not is_formed or not all(side.shape and side.shape[0] != ONE == side.shape[1] for side in (left, right)):
                raise self.error(
                    f"{relation} cannot stand between {left.text}, {_noun(left)}, and {right.text}, {_noun(right)}"
                )
            assert left.shape and right.shape
            self.sizes.join(left.shape[0], right.shape[0])
            return Statement(relation, left.term, right.term)
        if any(isinstance(side.term, t.Root) for side in (left, right)):  # lengths compare as their squares do
            left, right = self.squared(left), self.squared(right)
        shape = self.common(left, right, "compared")
        if shape is None or relation not in ("=", "!=") and shape != SCALAR or relation == "!=" and shape[1] != ONE:
            raise self.error(f"{relation} is not for {_noun(left if left.shape else right)} such as {left.text}")
        return Statement(relation, left.term, right.term)

    def squared(self, side: Sized) -> Sized:
        match side.term:
            case t.Root(square):
                return side._replace(term=square)
            case t.Constant(M):
                return side._replace(term=t.Constant(M @ M))
            case t.Zero():
                return side
        raise self.error("a length that is not squared can only be compared with another, or with a number")

    def side(self) -> Sized:
        """A space has the shape of its vectors."""
        kind = self.tokens[-1].lower()
        if kind not in SPACES and not (kind == "perp" and self.tokens[-2] == "("):
            return self.sum()
        self.tokens.pop()
        inner = self.nested(self.side if kind == "perp" else self.sum, "(", ")")
        if isinstance(inner.term, Space) != (kind == "perp"):
            raise self.error("perp( ) takes a space, such as col(A)")
        rows, columns = inner.shape if kind == "perp" and inner.shape else self.matrix(inner)
        space: Any = Space(SPACES.get(kind, kind), inner.term)
        while self.take("°"):
            space = Space("perp", space)
        return Sized(
            space, (rows if kind == "perp" or SPACES[kind] == "col" else columns, ONE), f"{kind}({inner.text})"
        )

    def sum(self) -> Sized:
        sign, total = self.take("-", "+"), self.product()
        total = (
            Sized(t.Negative(self.operand(total).term), total.shape, f"-{total.text}")
            if sign == "-" and total.shape
            else total
        )
        while sign := self.take("+", "-"):
            left, right = self.operand(total), self.operand(self.product())
            shape, term = self.common(left, right, "added"), right.term if sign == "+" else t.Negative(right.term)
            whole = left.term if not right.shape else term if not left.shape else left.term + term
            total = Sized(whole, shape, f"{left.text} {sign} {right.text}")
        return total

    def product(self) -> Sized:
        total = self.factor()
        while self.tokens[-1] not in ("", "+", "-", ")", "]", *RELATIONS) and not (
            self.tokens[-1] == "|" and self.bars
        ):
            sign, left = self.take("/", "·"), self.number_for_zero(self.operand(total))
            right = self.number_for_zero(self.operand(self.factor()))
            total = self.divided(left, right) if sign == "/" else self.multiplied(left, right, is_dotted=bool(sign))
        return total

    def multiplied(self, left: Sized, right: Sized, *, is_dotted: bool) -> Sized:
        assert left.shape and right.shape
        text, shapes = f"{left.text} {right.text}", (left.shape, right.shape)
        if SCALAR in shapes:
            return Sized(_product(left.term, right.term), shapes[left.shape == SCALAR], text)
        if is_dotted and left.shape[1] == right.shape[1] == ONE:
            left = Sized(left.term.H, left.shape[::-1], left.text)
        assert left.shape
        self.fit(
            left.shape[1],
            right.shape[0],
            f"{left.text}, {_noun(left)}, cannot be multiplied by {right.text}, {_noun(right)}"
            + ("; a number needs a Greek letter, and a dot product is x'y" if left.shape[1] == ONE else ""),
        )
        return Sized(_product(left.term, right.term), (left.shape[0], right.shape[1]), text)

    def divided(self, top: Sized, bottom: Sized) -> Sized:
        if bottom.shape != SCALAR:
            raise self.error(
                f"{bottom.text} is {_noun(bottom)}, and only a scalar can divide: put a longer divisor in brackets"
            )
        match top.term, bottom.term:
            case _, t.Constant(M) if M.is_zero():
                raise self.error("it divides by zero")
            case t.Constant(M), t.Constant(N):
                return Sized(t.Constant(M.scaled(1 / N[0, 0])), SCALAR, f"{top.text}/{bottom.text}")
        return Sized(t.Quotient(_bare(top.term), _bare(bottom.term)), top.shape, f"{top.text}/{bottom.text}")

    def factor(self) -> Sized:
        base = self.atom()
        while (mark := self.tokens[-1]) == "'" or mark.startswith("^"):
            self.tokens.pop()
            self.depth += 1
            limits.require(self.depth, 4 * limits.NESTING, "the number of powers and transposes")
            base = self.raised(base, mark)
        return base

    def raised(self, base: Sized, mark: str) -> Sized:
        text = base.text + mark
        if isinstance(base.term, t.Root) and mark == "^2":
            return Sized(base.term.term, SCALAR, text)
        (rows, columns), term = (
            self.number_for_zero(self.operand(base)).shape or SCALAR,
            _bare(self.number_for_zero(base).term),
        )
        if mark in ("'", "^+"):
            return Sized(term.H if mark == "'" else t.Pseudoinverse(term), (columns, rows), text)
        if mark == "^" or not (exponent := int(mark[1:])):
            raise self.error("an exponent is T, +, or a whole number other than 0")
        limits.require(abs(exponent), limits.STATEMENT_POWER, "an exponent")
        self.fit(rows, columns, f"{base.text} is {_noun(base)}, so it has no {'power' if exponent > 0 else 'inverse'}")
        term = t.Inverse(term) if exponent < 0 else term
        power = term if abs(exponent) == 1 else t.Square(term) if abs(exponent) == 2 else t.Power(term, abs(exponent))
        return Sized(power, (rows, columns), text)

    def atom(self) -> Sized:
        token = self.tokens[-1]
        if token in ("(", "["):
            inner = self.operand(self.nested(self.sum, token, ")" if token == "(" else "]"))
            is_whole = isinstance(inner.term, t.Sum | t.Product | t.Negative)
            return Sized(t.Group(inner.term) if is_whole else inner.term, inner.shape, f"({inner.text})")
        if token == "|":
            inner = self.nested(self.sum, "|", "|")
            if self.matrix(inner)[1] != ONE or inner.shape == SCALAR:
                raise self.error(f"{inner.text} is {_noun(inner)}, and only a vector has a length")
            return Sized(t.Root(t.NormSquared(inner.term)), SCALAR, f"|{inner.text}|")
        self.take(*filter(None, [token]))
        if token.lower() in ("tr", "trace"):
            inner = self.nested(self.sum, "(", ")")
            self.fit(*self.matrix(inner), f"{inner.text} is {_noun(inner)}, so it has no trace")
            return Sized(t.Trace(inner.term), SCALAR, f"tr({inner.text})")
        if re.fullmatch(r"[0-9]*\.?[0-9]+", token):
            return (
                Sized(t.Constant(build.scalar(value)), SCALAR, token)
                if (value := decimal(token))
                else Sized(t.ZERO, None, "0")
            )
        if token == "I":
            size = self.sizes.new()
            return Sized(t.Unit(size), (size, size), token)
        if not re.fullmatch(NAME, token):
            raise self.error(f"unexpected {quoted(token)}" if token else "it ends too soon")
        variable = self.sizes.variable(re.sub("[_{}]", "", token).replace("\u0302", "_hat"))
        return Sized(variable, (variable.rows, variable.columns), token)

    def nested(self, rule: Any, opener: str, closer: str) -> Sized:
        self.expect(opener)
        outside, self.bars, self.depth = self.bars, int(opener == "|"), self.depth + 4
        limits.require(self.depth, 4 * limits.NESTING, "the depth of brackets")
        inner: Sized = rule()
        self.bars, self.depth = outside, self.depth - 4
        self.expect(closer)
        return inner

    def operand(self, side: Sized) -> Sized:
        if isinstance(side.term, t.Root):
            raise self.error(f"write {side.text}^2: a length that is not squared can only stand alone on its side")
        return side

    def number_for_zero(self, side: Sized) -> Sized:
        return side if side.shape else Sized(t.Constant(build.scalar(0)), SCALAR, side.text)

    def matrix(self, side: Sized) -> Shape:
        if not self.operand(side).shape or isinstance(side.term, Space):
            raise self.error(f"expected a matrix, and not {side.text}")
        assert side.shape
        return side.shape

    def common(self, left: Sized, right: Sized, verb: str) -> Shape | None:
        for pair in zip(left.shape or (), right.shape or ()):
            self.fit(*pair, f"{left.text}, {_noun(left)}, and {right.text}, {_noun(right)}, cannot be {verb}")
        return left.shape or right.shape

    def fit(self, first: str, second: str, complaint: str) -> None:
        if not self.sizes.join(first, second):
            raise self.error(complaint)

    def take(self, *options: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in options else ""

    def expect(self, token: str) -> None:
        if self.tokens[-1] != token:
            found = f"unexpected {quoted(self.tokens[-1])}" if self.tokens[-1] else "it ends too soon"
            raise self.error(found + (f"; expected {token!r}" if token else ""))
        if token:
            self.tokens.pop()

    def error(self, cause: str) -> InputError:
        return InputError(f"in {quoted(self.written)}: {cause}")


def _noun(side: Sized) -> str:
    if isinstance(side.term, Space) or side.shape is None:
        return "a space" if side.shape else "zero"
    rows, columns = (size == ONE for size in side.shape)
    return "a scalar" if rows and columns else "a row" if rows else "a column" if columns else "a matrix"


def _product(left: t.Term, right: t.Term) -> t.Term:
    return t.Product((*(left.factors if isinstance(left, t.Product) else (left,)), right))


def _bare(term: t.Term) -> t.Term:
    """Without brackets that a power or a fraction will bring anyway."""
    return term.term if isinstance(term, t.Group) else term
