"""The grammar of one entry. Each method is one rule, and builds SymPy objects directly.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}        2 sqrt(3) is a product
signed  = {"+" | "-"} power
power   = atom ["^" signed]
atom    = number | name | function atom | "(" sum ")" | "|" sum "|" | \\frac atom atom
"""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact import operations
from exactproj.exact.expressions import rational_expr
from exactproj.reading.literals import decimal
from exactproj.reading.tokens import Token, plain, tokenise

CLOSERS = {"(": ")", "[": "]", "{": "}"}
RELATIONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "!=": sp.Ne, "=": sp.Eq}
CONSTANTS = {
    "pi": sp.pi,
    "Pi": sp.pi,
    "e": sp.E,
    "E": sp.E,
    "i": sp.I,
    "I": sp.I,
    "EulerGamma": sp.EulerGamma,
    "Catalan": sp.Catalan,
}
INFINITIES = {"oo", "inf", "infinity"}
NOT_NUMBERS = {"nan", "na", "none", "null", "zoo", "true", "false"}


@dataclass
class Names:
    """What each name means, and which have been met."""

    symbols: dict[str, sp.Symbol] = field(default_factory=dict)
    met: dict[str, sp.Expr] = field(default_factory=dict)
    guessed: list[str] = field(default_factory=list)  # parameters that nobody declared

    def require_no_product(self, pattern: str) -> None:
        """`nx` is one name, but where x is the variable it is surely meant as a product."""
        for name in self.guessed:
            if re.fullmatch(pattern, name) and name != "xi":
                raise InputError(f"{name} reads as one name: write a product with *, and an argument in brackets")

    def meaning(self, name: str) -> sp.Expr:
        if name not in self.symbols and name not in CONSTANTS:
            self.symbols[name] = sp.Symbol(name)
            self.guessed.append(name)
        self.met[name] = self.symbols.get(name, CONSTANTS.get(name))
        return self.met[name]


def expression(text: str, names: Names) -> sp.Expr:
    return _parsed(text, names, Parser.sum)


def condition(text: str, names: Names) -> sp.Basic:
    return _parsed(text, names, Parser.either)


def _parsed(text: str, names: Names, rule: Callable[["Parser"], sp.Basic]) -> sp.Basic:
    parser = Parser(plain(text), names)
    try:
        result = rule(parser)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError, NotImplementedError, sp.BasePolynomialError):
        raise InputError(f"cannot read {quoted(text)}: it has no value") from None
    parser.expect("")
    if result.has(sp.ITE):
        raise InputError(f"cannot read {quoted(text)}: a condition has cases of its own")
    if result.has(sp.zoo, sp.nan, sp.AccumBounds):
        raise InputError(f"{quoted(text)} is undefined: division by zero, or the like")
    return result


class Parser:
    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names
        self.tokens = tokenise(text)[::-1]
        self.depth = 0

    @property
    def ahead(self) -> Token:
        return self.tokens[-1]

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop().text if self.ahead.kind == "sign" and self.ahead.text in signs else None

    def expect(self, sign: str) -> None:
        if self.ahead.text != sign:
            raise self.unexpected(f"; expected {sign!r}" if sign else "")
        if sign:
            self.tokens.pop()

    def unexpected(self, advice: str = "") -> InputError:
        what = f"unexpected {quoted(self.ahead.text)}" if self.ahead.text else "it ends too soon"
        return InputError(f"cannot read {quoted(self.text)}: {what}{advice}")

    def sum(self) -> sp.Expr:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product(negated=sign == "-"))
        return terms[0] if len(terms) == 1 else operations.total(terms)

    def product(self, negated: bool = False) -> sp.Expr:
        factors = [sp.S.NegativeOne] * negated + self.signed()
        while True:
            if sign := self.take("*", "/"):
                more = self.signed()
                factors += more if sign == "*" else [operations.power(f, -sp.S.One) for f in more]
            elif self.starts_factor():
                factors.append(self.power())
            else:
                return factors[0] if len(factors) == 1 else operations.product(factors)

    def starts_factor(self) -> bool:
        """A number never does: `1 2` is two entries or a mistake, and not a product."""
        token = self.ahead
        return token.kind in ("name", "quoted") or token.text in ("(", "{", "√", "∛", r"\frac", r"\sqrt")

    def signed(self) -> list[sp.Expr]:
        minus = False
        while sign := self.take("+", "-"):
            minus ^= sign == "-"
        return [sp.S.NegativeOne] * minus + [self.power()]

    def power(self) -> sp.Expr:
        self.depth += 1
        limits.require(self.depth, limits.NESTING, "the depth of brackets")
        result = self.atom()
        if self.take("^"):
            result = operations.power(result, operations.product(self.signed()))
        self.depth -= 1
        return result

    def atom(self) -> sp.Expr:
        token = self.ahead
        if token.kind == "number":
            value = rational_expr(decimal(self.tokens.pop().text))
            if "." in token.text and re.match(r"\([0-9]+\)", self.text[token.end :]):
                raise InputError(f"{quoted(self.text)} could be a repeating decimal: write a fraction, or use *")
            python_imaginary = self.ahead.text == "j" and not self.ahead.spaced
            if python_imaginary and "j" not in self.names.symbols:
                self.tokens.pop()
                return value * sp.I
            return value
        if token.kind == "quoted":
            name = json.loads(self.tokens.pop().text[7:-1])
            return self.names.symbols.setdefault(name, sp.Symbol(name))
        if token.kind == "name":
            return self.named(self.tokens.pop().text)
        if opener := self.take(*CLOSERS):
            return self.closed(self.sum(), CLOSERS[opener])
        if self.take("|"):
            return sp.Abs(self.closed(self.sum(), "|"))
        if self.take(r"\frac"):
            return operations.product([self.braced(), operations.power(self.braced(), -sp.S.One)])
        if sign := self.take("√", "∛", r"\sqrt"):
            index = self.closed(self.sum(), "]") if self.take("[") else sp.Integer(2 + (sign == "∛"))
            return operations.call("root", [self.braced() if sign[0] == "\\" else self.nested(), index])
        raise self.unexpected()

    def nested(self) -> sp.Expr:
        self.depth += 1
        limits.require(self.depth, limits.NESTING, "the depth of brackets")
        result = self.atom()
        self.depth -= 1
        return result

    def braced(self) -> sp.Expr:
        """An argument in LaTeX, where \\frac12 is one half."""
        token = self.ahead
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            self.tokens[-1] = token._replace(text=token.text[1:])
            return sp.Integer(token.text[0])
        return self.nested()

    def closed(self, inside: sp.Basic, closer: str) -> sp.Basic:
        self.expect(closer)
        return inside

    def named(self, name: str) -> sp.Expr:
        word, called = name.lower(), self.ahead.text in ("(", "[")
        if name in self.names.symbols and not (called and word in operations.FUNCTIONS):
            return self.names.meaning(name)
        if word == "piecewise" and called:
            return sp.Piecewise(*self.listed(self.branch))
        if word in operations.FUNCTIONS and called:
            return operations.call(word, self.listed(self.sum))
        if word in operations.PREFIXES:
            return self.prefixed(word)
        if word in INFINITIES:
            return sp.oo
        if word in NOT_NUMBERS:
            raise InputError(f"{quoted(name)} is not a number")
        if called and len(name) > 1 and name not in CONSTANTS and not self.ahead.spaced and name.isalpha():
            raise InputError(f"cannot read {quoted(self.text)}: unknown function {quoted(name)}")
        if any(word.startswith(f) and word[len(f) :].isdigit() for f in operations.PREFIXES):
            raise InputError(f"cannot read {quoted(name)}: put the argument in brackets")
        return self.names.meaning(name)

    def prefixed(self, function: str) -> sp.Expr:
        """`sin 2t` and `sin^2 t`."""
        exponent = self.nested() if self.take("^") else sp.S.One
        if not (exponent.is_Integer and exponent > 0):
            raise InputError(f"{function}^({exponent}) is ambiguous: write the power after the brackets")
        bracketed = self.ahead.text in CLOSERS
        factors = [self.nested() if bracketed else self.power()]
        while not bracketed and self.ahead.kind == "name" and self.ahead.text.lower() not in operations.FUNCTIONS:
            factors.append(self.power())
        return operations.power(operations.call(function, [operations.product(factors)]), exponent)

    def listed(self, item: Callable[[], sp.Basic]) -> list[sp.Basic]:
        closer = CLOSERS[self.tokens.pop().text]
        items = [item()]
        while self.take(","):
            items.append(item())
        self.expect(closer)
        return items

    def branch(self) -> sp.Basic:
        self.expect("(")
        value = self.closed(self.sum(), ",")
        return self.closed(sp.Tuple(value, self.either()), ")")

    def either(self) -> sp.Basic:
        options = [self.both()]
        while self.take("|"):
            options.append(self.both())
        return sp.Or(*options) if len(options) > 1 else options[0]

    def both(self) -> sp.Basic:
        parts = [self.comparison()]
        while self.take("&"):
            parts.append(self.comparison())
        return sp.And(*parts) if len(parts) > 1 else parts[0]

    def comparison(self) -> sp.Basic:
        if self.ahead.text == "True":
            self.tokens.pop()
            return sp.true
        if self.ahead.text in ("Eq", "Ne") and self.tokens[-2].text == "(":
            return (sp.Eq if self.tokens.pop().text == "Eq" else sp.Ne)(*self.listed(self.sum), evaluate=False)
        if self.brackets_a_comparison():
            self.depth += 1
            limits.require(self.depth, limits.NESTING, "the depth of brackets")
            self.expect("(")
            inside = self.closed(self.either(), ")")
            self.depth -= 1
            return inside
        sides, signs = [self.sum()], []
        while sign := self.take(*RELATIONS):
            signs.append(sign)
            sides.append(self.sum())
        if not signs:
            raise self.unexpected("; expected a comparison")
        links = [RELATIONS[sign](a, b) for sign, (a, b) in zip(signs, pairwise(sides))]
        return sp.And(*links) if len(links) > 1 else links[0]

    def brackets_a_comparison(self) -> bool:
        depth = 0
        for token in reversed(self.tokens):
            depth += (token.text == "(") - (token.text == ")")
            if depth <= 0 or token.text in RELATIONS:
                return depth > 0
        return False
