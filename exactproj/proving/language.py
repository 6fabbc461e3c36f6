"""Statements as people write them. Each size starts unknown, and two are made one only where a formula needs it."""

import re
import unicodedata
from itertools import count, pairwise
from typing import Any, NamedTuple

from exactproj import limits
from exactproj.errors import InputError, located, quoted
from exactproj.exact import build
from exactproj.proof import terms as t
from exactproj.proof.record import rewritten
from exactproj.proof.statements import ONE, PROPERTIES, SCALAR, Asked, Shape, Space, Statement
from exactproj.reading.literals import decimal
from exactproj.reading.tokens import require_backslashes

GREEK = dict(
    zip("αβγδεθκλμνρστω", "alpha beta gamma delta epsilon theta kappa lambda mu nu rho sigma tau omega".split())
)
SPACES = {"col": "col", "range": "col", "im": "col", "row": "row", "null": "null", "nul": "null", "ker": "null"}
RELATIONS = ("=", "<=", ">=", "<", ">", "!=", "in", "perp")
SPELLINGS = [
    (r"\\(?:left|right|quad|[,;! ])(?![a-z])|\\(?:mathbf|vec|operatorname|mathrm|mathsf|text)\s*\{(\w+)\}|\$", r" \1 "),
    (r"\^\s*\{?\s*-\s*(?:T|\\top)\s*\}?|⁻ᵀ", "^-1'"),
    (r"\^\s*(?:\{\s*(?:T|t|\\top|⊤)\s*\}|T|t(?![a-z])|\\top|⊤)|[ᵀ′’]", "'"),
    (r"\^\s*\{?(?:\\dagger|†)\}?|[⁺†]", "^+"),
    (r"\^\s*(?:\{\s*(?:\\?perp|⊥)\s*\}|\\?perp|⊥)", "°"),
    (r"\\hat\s*\{?([a-zA-Z])\}?", "\\1\u0302"),
    (r"\^\s*[{(]\s*([-+]?[0-9]*)\s*[})]", r"^\1"),
    (r"\|\||‖|\\\||\\[lr]?[vV]ert", "|"),
    (r"≤|\\leq?(?![a-z])", "<="),
    (r"≥|\\geq?(?![a-z])", ">="),
    (r"≠|\\neq?(?![a-z])", "!="),
    (r"[∈⊂⊆]|\\subset(?:eq)?|\b(?:is|lies) in\b", " in "),
    (r"⊥|\bis (?:perpendicular|orthogonal) to\b", " perp "),
    (r"[−–]", "-"),
    (r"[·⋅*]|\\cdot", "·"),
    (r"==", "="),
    (r"\\(?=[a-z])", " "),
]
AMBIGUOUS = {
    r"I_?\{?[0-9₀-₉ₙₘ]|I_\{?[a-z]": "write I alone, which takes the size that fits",
    r"\^\s*[{(]?-?1\s*/\s*[0-9]": "a matrix has no fractional power here",
    r"(?<![\w^{.-])1\s*(?:'|ᵀ|\^\{?T)": "1 is a number here, so give the vector of ones a letter",
}
OTHER_WORDS = {
    "is an orthogonal projection matrix": "projection",
    "is an orthogonal projection": "projection",
    "is a projection matrix": "projection",
    "is a projector": "projection",
    "is an orthogonal matrix": "orthogonal",
    "is skew symmetric": "skew-symmetric",
    "is antisymmetric": "skew-symmetric",
    "is nonsingular": "invertible",
    "is symmetric positive definite": "definite",
    "has linearly independent columns": "independent",
    "has linearly independent rows": "independent rows",
    "has full column rank": "independent",
    "has full row rank": "independent rows",
}
WORDS = {words: name for name, words in PROPERTIES.items()} | OTHER_WORDS
_NAME = rf"(?:{'|'.join(GREEK.values())}|[A-Za-z])\u0302?(?:_?[0-9]+|_\{{[0-9]+\}})?"
_TOKEN = re.compile(
    rf"(?i:{'|'.join([*SPACES, 'perp', 'trace', 'tr'])})(?=\s*\()"
    rf"|\b(?:in|perp)\b|{_NAME}|\^(?:-?[0-9]+|\+)|[0-9]*\.[0-9]+|[0-9]+|[<>!]=|\S"
)


class Sized(NamedTuple):
    term: t.Term
    shape: Shape | None  # None for 0, which fits any
    text: str  # as it was written, for messages


def read(claim: Any, givens: Any) -> Asked:
    texts = [givens] if isinstance(givens, str) else [] if givens is None else givens
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in (claim, *texts)):
        raise InputError("expected the claim as text, and the givens as a list of texts")
    _require_one_reading(claim, " ; ".join(texts))
    sizes = _Sizes()
    with located("given"):
        assumed = [statement for text in texts for statement in _statements(text, sizes, is_given=True)]
    with located("claim"):
        if not (claimed := _statements(claim, sizes, is_given=False)):
            raise InputError("it is empty")
    limits.require(len(assumed) + len(claimed), limits.STATEMENTS, "the number of statements")
    return sizes.settled(Asked(tuple(assumed), tuple(claimed)))


def _require_one_reading(claim: str, givens: str) -> None:
    """Books use these for other things than the matrices and numbers that they would be read as."""
    whole = f"{claim} ; {givens}"
    for letter, space in (("N", "null"), ("C", "col"), ("R", "col")):
        if f"{letter}(" in whole and not re.search(rf"{letter}(?!\(|[a-z]{{2}})", whole):
            raise InputError(
                f"{letter}( ) could be a space or a product: write {space}( ), or put a space after {letter}"
            )
    if re.search("O(?![a-z]{2})", claim) and "O" not in givens:
        raise InputError("O could be zero or a matrix: write 0, or use another letter")
    for pattern, advice in AMBIGUOUS.items():
        if found := re.search(pattern, whole):
            raise InputError(f"{quoted(found[0])}: {advice}")


def _statements(text: str, sizes: _Sizes, *, is_given: bool) -> list[Statement]:
    limits.require(len(text), limits.STATEMENT_LENGTH, "a statement")
    require_backslashes(text)
    parts = re.split(r";|,|\band\b", re.sub(r"\\[,;]", " ", text))
    return [
        s for part in parts if part.strip() for s in _Parser(part.strip().removesuffix("."), sizes).statements(is_given)
    ]


class _Sizes:
    def __init__(self) -> None:
        self._same: dict[str, str] = {}
        self._names = (f"#{k}" for k in count())
        self.variables: dict[str, t.Variable] = {}

    def new(self) -> str:
        return next(self._names)

    def root(self, size: str) -> str:
        return self.root(self._same[size]) if size in self._same else size

    def join(self, first: str, second: str) -> bool:
        """Makes them one size, unless only one of them is the 1 of a vector or a scalar."""
        first, second = self.root(first), self.root(second)
        if first != second and ONE not in (first, second):
            self._same[first] = second
        return first == second or ONE not in (first, second)

    def variable(self, key: str) -> t.Variable:
        if key not in self.variables:
            limits.require(len(self.variables) + 1, limits.STATEMENT_LETTERS, "the number of letters")
            is_scalar = key.startswith(tuple(GREEK.values()))
            rows, columns = SCALAR if is_scalar else (self.new(), self.new() if key[0].isupper() else ONE)
            self.variables[key] = t.Variable(key, rows, columns)
        return self.variables[key]

    def settled(self, asked: Asked) -> Asked:
        """With a letter for each size, in the order in which they are met. A lone size is n."""
        roots = dict.fromkeys(
            self.root(size) for v in self.variables.values() for size in (v.rows, v.columns) if size != ONE
        )
        letters = (
            name
            for name in (*("mn" if len(roots) > 1 else "n"), *"kpqrsl", *(f"n{k}" for k in range(1, 999)))
            if name not in self.variables
        )
        names = {ONE: ONE} | dict(zip(roots, letters))

        def named(size: str) -> str:
            return names.get(self.root(size)) or names.setdefault(self.root(size), next(letters))

        def change(node: Any) -> Any:
            if isinstance(node, t.Variable):
                return t.Variable(node.key, named(node.rows), named(node.columns))
            return t.Unit(named(node.size)) if isinstance(node, t.Unit) else node

        result: Asked = rewritten(asked, change)
        return result


class _Parser:
    def __init__(self, text: str, sizes: _Sizes) -> None:
        self.written, self.sizes, self.bars, self.depth = text, sizes, 0, 0
        text = re.sub(
            "[⁰¹²³⁴-⁹⁻]+(?!ᵀ)",
            lambda m: "^" + unicodedata.normalize("NFKC", m[0]),
            unicodedata.normalize("NFD", text.replace("≠", "!=")),
        )
        text = "".join(
            f" {GREEK[c]} " if c in GREEK else unicodedata.normalize("NFKC", c) if "₀" <= c <= "₉" else c for c in text
        )
        for pattern, plain in SPELLINGS:
            text = re.sub(pattern, plain, text)
        text = (
            re.sub(rf"({'|'.join(GREEK.values())}) (?=_?[0-9])(?<!  )", r"\1", text)
            if not self.written.isascii()
            else text
        )
        self.property = ""
        if described := re.fullmatch(r"(?s)(.*?)\b((?:is|has)\b.*)", text):
            text, words = described[1], " ".join(described[2].lower().split())
            if words not in WORDS:
                raise self.error(f"after a matrix, expected one of: {', '.join(PROPERTIES.values())}")
            self.property = WORDS[words]
        known = "|".join([*GREEK.values(), *SPACES, "perp", "trace", "tr"])
        if word := re.search(r"[a-z]{3,}", re.sub(known, " ", text, flags=re.IGNORECASE)):
            raise self.error(f"the word {quoted(word[0])} is not in the language")
        self.tokens = ["", *reversed(_TOKEN.findall(text))]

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
        if not re.fullmatch(_NAME, token):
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
