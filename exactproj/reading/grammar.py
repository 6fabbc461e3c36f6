"""The grammar of one entry. Each method is one rule, and builds SymPy objects directly.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}        2 sqrt(3) is a product
signed  = {"+" | "-"} power
power   = atom ["^" signed]
atom    = number | name | function atom | "(" sum ")" | "|" sum "|" | \\frac atom atom

The conditions of a Piecewise:

either     = both {"|" both}
both       = comparison {"&" comparison}
comparison = sum relation sum {relation sum} | "(" either ")"
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import sympy as sp

from exactproj import limits
from exactproj.errors import InputError, quoted
from exactproj.exact.expressions import rational_expr
from exactproj.reading.literals import decimal
from exactproj.reading.meanings import CONSTANTS, Meanings
from exactproj.reading.tokens import PREFIXES, Token, plain, tokenise
from exactproj.symbolic import operations

CLOSERS = {"(": ")", "[": "]", "{": "}"}
RELATIONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "!=": sp.Ne, "=": sp.Eq}
INFINITIES = {"oo", "inf", "infinity"}
NOT_NUMBERS = {"nan", "na", "none", "null", "zoo", "true", "false"}


def expression(text: str, names: Meanings, *, binary: bool = False) -> sp.Expr:
    """If binary, each decimal stands for the nearest double."""
    return _parsed(text, Parser(plain(text), names, binary), Parser.sum)


def condition(text: str, names: Meanings) -> sp.Basic:
    return _parsed(text, Parser(plain(text), names), Parser.either)


def _parsed(text: str, parser: Parser, rule: Callable[[Parser], sp.Basic]) -> sp.Basic:
    try:
        result = rule(parser)
    except InputError:
        raise
    except TypeError, ValueError, OverflowError, NotImplementedError, RecursionError, sp.BasePolynomialError:
        # Brackets have a limit, so a recursion without end is SymPy's own, as for ∞^(∞ + i).
        raise InputError(f"cannot read {quoted(text)}: it has no value") from None
    parser.expect("")
    if result.has(sp.ITE):
        raise InputError(f"cannot read {quoted(text)}: a condition has cases of its own")
    if result.has(sp.zoo, sp.nan, sp.AccumBounds):
        raise InputError(f"{quoted(text)} is undefined: division by zero, or the like")
    return result


class Parser:
    def __init__(self, text: str, names: Meanings, binary: bool = False) -> None:
        self.text, self.names, self.binary = text, names, binary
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

    def ambiguous(self, one: str, other: str) -> InputError:
        return InputError(f"{quoted(self.text)} could mean {one} or {other}: add brackets")

    def sum(self) -> sp.Expr:
        terms = [self.product()]
        while sign := self.take("+", "-"):
            terms.append(self.product(negated=sign == "-"))
        return terms[0] if len(terms) == 1 else operations.total(terms)

    def product(self, negated: bool = False) -> sp.Expr:
        factors = [sp.S.NegativeOne, *self.signed()] if negated else self.signed()
        while True:
            if sign := self.take("*", "/"):
                divisor = next(token for token in reversed(self.tokens) if token.text not in ("+", "-"))
                more = self.signed()
                if sign == "/" and divisor.kind == "number" and self.is_joined_to(divisor) and self.ahead.text != "(":
                    raise self.ambiguous("a quotient as in (1/2)x", "as in 1/(2x)")
                factors += more if sign == "*" else [operations.power(f, -sp.S.One) for f in more]
            elif self.starts_factor():
                factors.append(self.power())
            else:
                return factors[0] if len(factors) == 1 else operations.product(factors)

    def starts_factor(self) -> bool:
        """A number never does: `1 2` is two entries or a mistake, and not a product."""
        token = self.ahead
        return token.kind in ("name", "quoted") or token.text in ("(", "{", "√", "∛", r"\frac", r"\sqrt")

    def is_joined_to(self, token: Token) -> bool:
        """Whether another factor follows that token with nothing between."""
        return self.starts_factor() and self.ahead.start == token.end

    def signed(self) -> list[sp.Expr]:
        minus = False
        while sign := self.take("+", "-"):
            minus ^= sign == "-"
        return [sp.S.NegativeOne, self.power()] if minus else [self.power()]

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self.depth += 1
        limits.require(self.depth, limits.NESTING, "the depth of brackets")
        yield
        self.depth -= 1

    def power(self) -> sp.Expr:
        with self.deeper():
            base = self.atom()
            return operations.power(base, self.exponent(base)) if self.take("^") else base

    def exponent(self, base: sp.Expr) -> sp.Expr:
        """x^2y is x²y, as in any book. But people also type e^-2x for e^(−2x), and 2^1/2 for √2."""
        first = self.ahead
        exponent, following = operations.product(self.signed()), self.ahead
        if first.text in CLOSERS or following.text.lower() in operations.FUNCTIONS:
            return exponent
        is_negated, is_constant = first.text == "-", not base.free_symbols
        is_joined = self.starts_factor() and (not following.spaced or exponent in (sp.I, -sp.I))
        if is_joined and (is_negated or is_constant):
            raise self.ambiguous("a power as in e^(2x)", "as in (e^2)x")
        if following.text == "/" and (exponent == 1 or is_negated and base is sp.E and not exponent.is_number):
            raise self.ambiguous("a power as in x^(1/2)", "as in (x^1)/2")
        return exponent

    def atom(self) -> sp.Expr:
        token = self.ahead
        if token.kind == "number":
            return self.number()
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
            return operations.call("root", [self.braced() if sign[0] == "\\" else self.nested_atom(), index])
        raise self.unexpected()

    def number(self) -> sp.Expr:
        token = self.tokens.pop()
        value, rest = rational_expr(decimal(token.text, binary=self.binary)), self.text[token.end : token.end + 80]
        if "." in token.text and re.match(r"\([0-9]+\)", rest):
            raise InputError(f"{quoted(self.text)} could be a repeating decimal: write a fraction, or use *")
        is_exponent = self.text.endswith("^", 0, token.start)
        if (
            token.text.isdigit()
            and not is_exponent
            and re.match(r" *\\[dt]?frac *(\{[0-9]+\} *\{[0-9]+\}|[0-9]{2})", rest)
        ):
            raise InputError(f"{quoted(self.text)} could be a mixed number or a product: put + or \\cdot before \\frac")
        is_declared = "j" in self.names.symbols and "j" not in self.names.guessed
        if self.ahead.text == "j" and not self.ahead.spaced and not is_declared:
            self.tokens.pop()
            return value * self.names.imaginary_j()
        if re.match(r"im\b(?![(\[])", rest) and "im" not in self.names.symbols:  # as Julia writes 2im
            self.tokens.pop()
            return value * sp.I
        return value

    def nested_atom(self) -> sp.Expr:
        with self.deeper():
            return self.atom()

    def braced(self) -> sp.Expr:
        """An argument in LaTeX, where \\frac12 is one half."""
        token = self.ahead
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():
            self.tokens[-1] = token._replace(text=token.text[1:])
            return sp.Integer(token.text[0])
        return self.nested_atom()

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
        if word in PREFIXES:
            return self.prefixed(word)
        if base := re.fullmatch(r"log_(\w+)", word):
            return self.prefixed("log", expression(name[-len(base[1]) :], self.names))
        if word in INFINITIES:
            return sp.oo
        if word in NOT_NUMBERS:
            raise InputError(f"{quoted(name)} is not a number")
        if called and re.match(r"[^\W\d_]{2}", name) and name not in CONSTANTS and not self.ahead.spaced:
            raise InputError(f"cannot read {quoted(self.text)}: unknown function {quoted(name)}")
        if re.fullmatch(f"({'|'.join(PREFIXES)})([0-9]+.?|[xytθφα]|theta|pi)", word):
            raise InputError(f"cannot read {quoted(name)}: put the argument in brackets, or list the name in symbols=")
        return self.names.meaning(name)

    def prefixed(self, function: str, *more: sp.Expr) -> sp.Expr:
        """`sin 2t`, `sin^2 t` and `log_2 8`."""
        exponent = self.nested_atom() if self.take("^") else sp.S.One
        if not (exponent.is_Integer and exponent > 0):
            raise InputError(f"{function}^({exponent}) is ambiguous: write the power after the brackets")
        bracketed = self.ahead.text in CLOSERS
        factors = [self.nested_atom() if bracketed else self.power()]
        while (
            not bracketed
            and self.ahead.kind == "name"
            and self.ahead.text.lower().partition("_")[0] not in operations.FUNCTIONS
        ):
            factors.append(self.power())
        is_open = (
            self.ahead.text in ("/", "(") or self.ahead.text == "*" and self.tokens[-2].text not in operations.FUNCTIONS
        )
        if is_open and not bracketed:
            raise self.ambiguous(f"that the argument of {function} ends before {quoted(self.ahead.text)}", "goes on")
        return operations.power(operations.call(function, [operations.product(factors), *more]), exponent)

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
            with self.deeper():
                self.expect("(")
                return self.closed(self.either(), ")")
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
