"""Terms and claims as boxes. It walks the same trees that the checker decided."""

from collections.abc import Iterator, Sequence
from functools import reduce

from flint import arb

from exactproj import deferred_sympy as sp
from exactproj.exact.enclosed import BallMat
from exactproj.exact.matrix import Mat
from exactproj.exact.rational import RationalMat
from exactproj.exact.tidy import printable
from exactproj.proof import claims as c
from exactproj.proof import terms as t
from exactproj.proof.answers import function_of
from exactproj.proof.definitions.functions import product_integral, squared_error
from exactproj.proof.document import Document, Math, Posed, Unproved, walk
from exactproj.proof.models import as_power, logarithm_base
from exactproj.proof.statements import PROPERTIES, Space, Statement
from exactproj.render.boxes import ATOM, POWER, PRODUCT, SUM, Box, between, row
from exactproj.render.factors import is_negative, scaled
from exactproj.render.names import Names
from exactproj.render.notation import Notation
from exactproj.render.scalars import Scalars
from exactproj.render.style import Style
from exactproj.render.values import POSITIONAL, SHORT, Values, is_short_decimal

PRECISE = 17  # digits
FREE_VARIABLES = 4  # up to which a general solution has a term for each

RELATIONS = {"<=": "≤", ">=": "≥", "!=": "≠", "in": "∈", "perp": "⊥"}

Link = tuple[str | Box, t.Term | Box]  # a relation, and what follows it


class Terms:
    def __init__(self, document: Document, notation: Notation, style: Style) -> None:
        self.n, self.facts = notation, document.facts
        self.names = Names(document, notation, style)
        self.scalars = Scalars(notation, self.facts.problem.symbols, self.facts.problem.variables)
        self._set: dict[tuple[t.Term, float], tuple[Box, bool]] = {}
        self.values = Values(self.scalars, style.digits, self.names.expr)

    def __call__(self, term: t.Term, room: float) -> Box:
        """`room` is the width that each matrix in it may take."""
        if (term, room) not in self._set:
            before, self.values.abridged = self.values.abridged, False
            self._set[term, room] = self._term(term, room), self.values.abridged
            self.values.abridged = before
        result, abridged = self._set[term, room]
        self.values.abridged |= abridged
        return result

    def _term(self, term: t.Term, room: float) -> Box:
        n = self.n
        match term:
            case t.Name(key) | t.Variable(key):
                return self.names(key)
            case t.Value(M, "function"):
                return self.scalars(self.names.expr(function_of(M, self.facts.problem.basis)))
            case t.Value(M, form):
                return self.values(M, form, room)
            case t.Letter("x") if self.names.bold and self.facts.problem.unknowns:
                return n.symbol("x", bold=True)
            case t.Letter(name):
                return self.scalars.letter(name)
            case t.Formula(expr):
                return self.scalars(self.names.expr(expr))
            case t.Applied(letter):
                return self.scalars(sp.Function(letter)(self.facts.problem.variable))
            case t.SquaredError():
                return self.scalars(squared_error(self.facts.problem))
            case t.InnerProductOf():
                left = self._angled(*map(self.scalars.letter, "fg"))
                return row([left, n.sign("="), self.scalars(product_integral(self.facts.problem))], SUM)
            case t.Inner(left, right):
                return self._angled(self(left, room), self(right, room))
            case t.Trace(inner):
                return n.function("tr", self(inner, room))
            case t.Fitted(point):
                return self._applied(self.names.fitted, point)
            case t.Unlogged(t.Fitted(point)):
                return self._applied(n.symbol("y", hat=True), point)
            case t.Zero():
                return n.atom("0")
            case t.Identity() | t.Unit():
                return self.names("I")
            case t.Sum():
                return row(self.summands(term, room), SUM)
            case t.Negative(inner):
                return self.scalars.negated(self(inner, room))
            case t.Product(factors):
                return n.juxtaposed([self(factor, room) for factor in factors])
            case t.Group(inner):
                return n.parens(self(inner, room))
            case t.Quotient(t.Value(M, form) as top, bottom) if M.shape != (1, 1) and form != "function":
                return n.juxtaposed([n.fraction(n.atom("1"), self(bottom, room)), self(top, room)])
            case t.Quotient(top, bottom):
                return n.fraction(self(top, room), self(bottom, room))
            case t.Adjoint(inner):
                return n.power(self(inner, room), self.names.adjoint)
            case t.Inverse(inner):
                return n.power(self(inner, room), self.scalars.whole(-1))
            case t.Square(inner):
                return n.power(self(inner, room), n.atom("2"))
            case t.Power(inner, exponent):
                return n.power(self(inner, room), n.atom(str(exponent)))
            case t.Pseudoinverse(inner):
                return n.power(self(inner, room), n.sign("plus"))
            case t.NormSquared(inner, weight) if weight and getattr(weight, "key", "") != "W":
                return self(t.Product((inner.H, weight, inner)), room)
            case t.Root(t.NormSquared(inner, weight)):
                return self.names.norm(self(inner, room), weight == t.Name("W"))
            case t.Root(inner):
                return n.root(self(inner, room), 2)
            case t.NormSquared(inner, weight):
                return n.power(self.names.norm(self(inner, room), bool(weight)), n.atom("2"))
            case t.Blocks(rows, augmented):
                return self._blocks(rows, augmented, room)
            case t.Integral(integrand, x, lower, upper):
                return n.integral(*map(self.scalars, (integrand, x, lower, upper)))
        raise TypeError(f"no way to print a {type(term).__name__}")

    def summands(self, total: t.Sum, room: float) -> Iterator[Box]:
        for k, term in enumerate(total.terms):
            sign, inner = ("-", term.term) if isinstance(term, t.Negative) and k else ("+", term)
            part = self(inner, room)
            yield row([self.n.sign(sign), self.n.bound(part, PRODUCT)]) if k else part

    def links(self, item: Math | Statement) -> list[Link]:
        """A claim as a chain. The first link has no relation."""
        n = self.n
        match item:
            case c.Equal(terms) | c.Rounds(terms):
                return [
                    ("" if not k else "≈" if self._is_rounded(terms[k - 1 : k + 1]) else "=", term)
                    for k, term in enumerate(terms)
                ]
            case Statement(relation, t.Term() as left) if relation in PROPERTIES:
                return [("", left), ("", n.words(f" {PROPERTIES[relation]}"))]
            case Statement(relation, left, right):
                sign = "⊆" if relation == "in" and isinstance(left, Space) else RELATIONS.get(relation, relation)
                return [("", self._side(left)), (sign, self._side(right or t.ZERO))]
            case Posed(left, right):
                return [("", left), ("=", right)]
            case c.Encloses(matrix, right, solution):
                return [("", matrix * solution), ("=", right)]
            case c.Shown(_, shown) | Unproved(_, shown):
                return [("", shown)]
            case c.Samples(functions, rows):
                return [
                    ("", t.Name("A" if functions == "basis" else "b")),
                    ("≈" if self._is_rounded((rows,)) else "=", rows),
                ]
            case c.Stated(key, index, expr):
                return [("", t.Applied("f") if key == "f" else n.symbol(f"phi_{index + 1}")), ("=", t.Formula(expr))]
            case c.Model(basis, response):
                first, *rest = self._with_unknowns(list(map(t.Formula, basis)))
                return [("", t.Formula(response)), ("≈", first[1]), *rest]
            case c.RowEquation(_, entries, right):
                return [*self._with_unknowns(entries), ("=", right)]
            case c.Equation(matrix, _, entries, right):
                letters = self.facts.problem.unknowns if matrix == "A" else self.facts.problem.coordinates
                is_decimal = entries.form == "positional" and all(map(is_short_decimal, entries.matrix.entries()))
                return [
                    *self._combination("", entries.matrix.entries(), list(letters), is_decimal, POSITIONAL),
                    ("=", right),
                ]
            case c.Assigned(index, value):
                return [("", t.Formula(self.facts.problem.unknowns[index])), ("=", value)]
            case c.General(shortest, directions):
                return [("", t.Letter(self.names.unknown)), ("=", self._general(shortest, directions))]
            case c.Curve(factor, coefficients):
                is_rounded = isinstance(factor.matrix, BallMat) or coefficients.form == "decimal"
                return [("", t.Letter("y")), ("≈" if is_rounded else "=", self._curve(factor, coefficients))]
            case c.Unequal(left, right):
                return [("", left), ("≠", right)]
            case c.Rank(term, witness):
                head = row([n.words("rank "), n.bound(self(term, n.line), POWER)])
                return [("", head), ("=", n.atom(str(len(witness.rows))))]
            case c.Reduces(before, after):
                return [("", before), ("→", after)]
            case c.RowStep(before, after, operations):
                return [("", before), (n.arrow([self._operation(o) for o in operations]), after)]
            case c.Characteristic(term, coefficients):
                variable = sp.Symbol("lambda")
                head = n.function("det", self(t.Formula(variable) * t.Identity(0) - term, n.line))
                powers = [variable**k for k in range(coefficients.m)]
                return [("", head), *self._combination("=", coefficients.entries()[::-1], powers[::-1], False)]
            case c.Combination(t.Value(M, form), basis):
                label = t.Formula(self.facts.problem.response) if self.facts.kind == "fit" else t.Applied("g")
                decimal = form in ("decimal", "precise") or isinstance(M, BallMat)
                relation = "≈" if self._is_rounded((t.Value(M, "decimal" if decimal else form),)) else "="
                digits = max(self.values.digits, PRECISE) if form == "precise" else None
                return [("", label), *self._combination(relation, M.entries(), list(basis), decimal, digits)]
            case t.Term():
                return [("", item)]
        raise TypeError(f"no way to print a {type(item).__name__}")

    def inline(self, item: Math | Statement) -> Box:
        return self._joined(self.links(item))

    def _joined(self, links: list[Link]) -> Box:
        parts = []
        for relation, side in links:
            parts += [self.n.sign(relation)] if isinstance(relation, str) and relation else []
            parts.append(side if isinstance(side, Box) else self(side, self.n.line / 2))
        return row(parts)

    def _side(self, side: t.Term | Space) -> t.Term | Box:
        if isinstance(side, t.Term):
            return side
        inner = self._joined([("", self._side(side.of))])
        if side.kind == "perp":
            return self.n.power(inner, self.n.sign("perp"))
        return row([self.n.words(side.kind), self.n.parens(inner)], ATOM)

    def _with_unknowns(self, functions: Sequence[t.Term]) -> list[Link]:
        """β₀ + β₁x for formulas, and β₀ + 2β₁ for values."""
        links: list[Link] = []
        for j, function in enumerate(functions, self.facts.problem.first_index):
            factor, name, sign = self(function, SHORT), self.n.symbol(f"beta_{j}"), "+"
            if isinstance(function, t.Value) and is_negative(printable(function.matrix[0, 0])):
                factor, sign = self(t.Value(-function.matrix, function.form), SHORT), "-"
            is_rational = isinstance(function, t.Value) and isinstance(function.matrix.lowest_terms(), RationalMat)
            pair = [factor, name] if is_rational else [name, factor]
            term = name if factor.plain == "1" else self.n.juxtaposed(pair)
            links.append((sign, term) if links else ("", self.scalars.negated(term) if sign == "-" else term))
        return links

    def _is_rounded(self, pair: tuple[t.Term, ...]) -> bool:
        """Whether a decimal in them is not the whole truth. −0.3 is that of −3/10."""
        for node in walk(pair):
            if isinstance(node, BallMat):
                return True
            if (
                isinstance(node, t.Value)
                and node.form == "decimal"
                and not self.values.is_exact_in_decimals(node.matrix)
            ):
                return True
        return False

    def _angled(self, left: Box, right: Box) -> Box:
        return row([self.n.sign("⟨"), left, self.n.sign(","), right, self.n.sign("⟩")], ATOM)

    def _applied(self, function: Box, point: t.Value) -> Box:
        values = (self(t.Value(value, point.form), self.n.line / 2) for value in point.matrix.columns())
        return row([function, self.n.parens(between(self.n.sign(","), values))], ATOM)

    def _general(self, shortest: t.Value, directions: t.Value) -> t.Term:
        """x̂ + t₁n₁ + t₂n₂, or x̂ + Nt where there are many."""
        columns, free = directions.matrix.columns(), self.names.free
        if len(columns) > FREE_VARIABLES:
            return shortest + directions * t.Letter(free)
        letters = [free] if len(columns) == 1 else [f"{free}_{k + 1}" for k in range(len(columns))]
        return t.Sum(
            (shortest, *(t.Letter(letter) * t.Value(v, directions.form) for letter, v in zip(letters, columns)))
        )

    def _curve(self, factor: t.Value, coefficients: t.Value) -> Box:
        """C·xʳ·e^(kx)."""
        n, problem, parts = self.n, self.facts.problem, [self(factor, self.n.line)]
        for j, u in enumerate(problem.basis):
            if u.has(*problem.variables):
                base, rest = as_power(logarithm_base(problem), u, sp.S.One)
                value = t.Value(coefficients.matrix.take([j]), coefficients.form)
                links = self._combination("", value.matrix.entries(), [rest], value.form == "decimal")
                if links[0][1] != t.ZERO:
                    exponent = self._joined(links)
                    parts.append(self.scalars(base) if exponent.plain == "1" else n.power(self.scalars(base), exponent))
        return n.juxtaposed(parts[1:] if parts[0].plain == "1" and len(parts) > 1 else parts)

    def _combination(
        self, relation: str, coefficients: list, basis: list[sp.Expr], decimal: bool, digits: int | None = None
    ) -> list[Link]:
        """In the order of the basis, with a link for each piece so that lines can break."""
        links: list[Link] = []
        for x, function in zip(coefficients, basis):
            if x.contains(0) if isinstance(x, arb) else not x:
                continue
            if decimal:
                negative = self.values.is_below_zero(x)
                pieces = [self.values.decimal(-x if negative else x, digits)]
                pieces = [] if pieces[0].plain == "1" and function != 1 else pieces
            else:
                negative = is_negative(expr := self.names.expr(x))
                expr = scaled(expr, -1) if negative else expr
                whole = self.scalars(expr)
                fits = whole.width < self.n.line - 25
                pieces = [whole] if fits else [self.n.sign("("), *self.scalars.pieces(expr), self.n.sign(")")]
                pieces = [] if expr == 1 and function != 1 else pieces
            factors = [*pieces[-1:], *([self.scalars(function)] if function != 1 else [])]
            pieces[-1:] = [self.n.bound(self.n.juxtaposed(factors), PRODUCT)]
            if not links:
                pieces[0] = row([self.n.sign("minus"), pieces[0]]) if negative else pieces[0]
            links.append((("-" if negative else "+") if links else relation, pieces[0]))
            links += [("", piece) for piece in pieces[1:]]
        return links or [(relation, t.ZERO)]

    def _blocks(self, rows: tuple[tuple[t.Term, ...], ...], augmented: bool, room: float) -> Box:
        blocks = [block for line in rows for block in line]
        matrices = [block.matrix for block in blocks if isinstance(block, t.Value)]
        if len(rows) == 1 and len(matrices) == len(blocks):
            form = next(block.form for block in blocks if isinstance(block, t.Value))
            return self.values(reduce(Mat.beside, matrices), form, room, matrices[0].n if augmented else None)
        if len(rows) == 1 and augmented:
            return row(
                [self.n.atom("["), self(blocks[0], room), self.n.sign("bar"), self(blocks[1], room), self.n.atom("]")],
                ATOM,
            )
        cells = [
            [self(t.ZERO if isinstance(b, t.Value) and b.matrix.is_zero() else b, room) for b in line] for line in rows
        ]
        return self.n.matrix(cells, len(rows[0]) - 1 if augmented else None)

    def _operation(self, operation: c.RowOperation) -> Box:
        n = self.n
        target, source = (n.symbol(f"R_{k + 1}") for k in (operation.target, operation.source))
        if operation.factor is None:
            return row([target, n.sign("↔"), source])
        scaling, factor = operation.target == operation.source, operation.factor
        negative = not scaling and is_negative(printable(factor[0, 0]))
        size = self.values(-factor if negative else factor, "plain", 18)
        multiple = source if size.plain == "1" else n.juxtaposed([size, source])
        parts = [multiple] if scaling else [target, n.sign("-" if negative else "+"), multiple]
        return row([target, n.sign("←"), *parts])
