"""Displays broken into lines that fit. An answer is never abridged without being listed too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from flint import arb

from exactproj.exact.factoring import size
from exactproj.exact.matrix import Mat
from exactproj.exact.signs import is_constant
from exactproj.exact.symbolic import SymbolicMat
from exactproj.proof import claims as c
from exactproj.proof import terms as t
from exactproj.proof.answers import function_of
from exactproj.proof.document import Display, Math
from exactproj.render.boxes import ATOM, PRODUCT, Box, Trait, between, fill, row
from exactproj.render.terms import Link, Terms
from exactproj.render.values import SHORT_DIGITS

HANGING = 12  # a left side up to this wide has the rest of its chain aligned after it
FRAMED = 20  # rows
LISTED = 2_000  # entries of a vector, or a tenth as many of a matrix, that are listed in full


@dataclass(frozen=True)
class Lines:
    """`head` stands before the first line, and the others are indented past it."""

    head: Box | None
    lines: list[Box]
    tight: bool = False  # pieces of one long number or formula
    apart: Sequence[Box] = ()  # the formulas that a single line has side by side


class Layout:
    def __init__(self, terms: Terms) -> None:
        self.terms, self.n = terms, terms.n

    def __call__(self, display: Display) -> Iterator[Lines]:
        width = self.n.line - (4 if display.boxed else 0)
        self.terms.values.abridged = False
        groups = [self._chain(links, width) for links in self._chains(display.items)]
        if not display.boxed:
            yield from self._side_by_side(groups, width)
            match display.items:
                case (c.Equal((t.Name() as name, *_, t.Value() as value)),):
                    if self.terms.values.abridged and _is_a_few_formulas(value.matrix):
                        yield from self._listing(name, value)
            return
        group = (
            groups[0]
            if len(groups) == 1
            else Lines(None, [b for g in self._side_by_side(groups, width) for b in _flat(g)])
        )
        lines = _flat(group)
        if len(lines) == 1:
            yield Lines(None, [self.n.framed(lines[0])])
        elif sum(map(self.n.height, lines)) <= FRAMED:
            yield Lines(None, [self.n.framed(self.n.stacked(group.head or row([]), group.lines))])
        else:
            yield group  # a frame cannot run over a page break
        for item in display.items if self.terms.values.abridged else ():
            match item:
                case c.Equal((left, *rest)):
                    yield from self._listing(left, next(value for value in rest if isinstance(value, t.Value)))
                case c.Assigned(index, value):
                    yield from self._listing(t.Formula(self.terms.facts.problem.unknowns[index]), value)
                case c.General(_, directions):
                    yield from self._listing(t.Name("null_basis"), directions)

    def argued(self, chain: c.Chain) -> Lines:
        """Each link on a line of its own, with the equations that it uses."""
        n, first = self.n, self._pieces(("", chain.first), self.n.line - 4)
        head = first[0] if len(first) == 1 and first[0].width <= 2 * HANGING else None
        room, before = n.line - (head.width if head else 2), chain.first
        lines = [] if head else fill(first, room)
        for link in chain.links:
            reasons = list(map(self.terms.inline, dict.fromkeys(use.equation for use in link.uses)))
            because = [
                row([n.sign("aside"), n.words("and " if k else "since "), reason]) for k, reason in enumerate(reasons)
            ]
            if because or len(chain.links) == 1 or not self._repeats(before, link.term, room):
                lines += fill([*self._pieces(("=", link.term), room), *because], room)
            before = link.term
        return Lines(head, lines)

    def _chains(self, items: tuple[Math, ...]) -> list[list[Link]]:
        """A row reduction carries on from the matrix that the claim before it ended with."""
        chains: list[list[Link]] = []
        for item in items:
            links = self.terms.links(item)
            if chains and isinstance(item, c.Reduces | c.RowStep) and chains[-1][-1][1] is item.before:
                chains[-1] += links[1:]
            else:
                chains.append(links)
        return chains

    def _chain(self, links: list[Link], width: float) -> Lines:
        first = self._pieces(links[0], width - 4)
        head = first[0] if len(first) == 1 and first[0].width <= HANGING and len(links) > 1 else None
        room = width - (head.width if head else 2)
        pieces = [] if head else first
        for before, link in pairwise(self._without_double_sign(link, room) for link in links):
            if link[0] not in ("=", "≈") or not self._repeats(before[1], link[1], room):
                pieces += self._pieces(link, room)
        return Lines(head, fill(pieces, room))

    def _without_double_sign(self, link: Link, room: float) -> Link:
        """A lone number that is too long follows ≈, and not = ≈."""
        match link:
            case "=", t.Value(M) as value if M.shape == (1, 1) and self.terms(value, room - 4).traits & Trait.ROUNDED:
                return "≈", t.Value(M, "decimal")
        return link

    def _repeats(self, before: t.Term | Box, side: t.Term | Box, room: float) -> bool:
        """Whether a side says nothing new: 2/3 = 2/3, or the decimals of entries that were all too long anyway."""
        old, new = (part if isinstance(part, Box) else self.terms(part, room - 4) for part in (before, side))
        match before, side:
            case t.Value(), t.Value(_, "decimal") if old.traits & Trait.ROUNDED:
                return self.terms.values.digits <= SHORT_DIGITS and not old.traits & ~new.traits & (
                    Trait.EXACT | Trait.DOTS
                )
        return old.lines == new.lines

    def _pieces(self, link: Link, width: float) -> list[Box]:
        """One link in one piece if it fits, or else in pieces that each do."""
        relation, side = link
        lead = relation if isinstance(relation, Box) else self.n.sign(relation) if relation else row([])
        if isinstance(side, Box):
            return [row([lead, side])]
        room = width - lead.width
        whole = self.terms(side, width - max(lead.width + 1, 4))
        if whole.width <= room:
            return [row([lead, whole])]
        match side:
            case t.Product(factors):
                parts = [self._squeezed(f, room - 6) for f in factors]
                parts = [self.n.bound(p, PRODUCT) for p in parts]
                parts[1:] = [row([self.n.sign("×"), part]) for part in parts[1:]]
            case t.Value(M, "function"):
                parts = list(
                    self.terms.scalars.pieces(self.terms.names.expr(function_of(M, self.terms.facts.problem.basis)))
                )
            case t.Quotient(t.Value(M) as top, bottom) if M.shape != (1, 1):
                parts = [*self._reciprocal(bottom, room), row([self.n.sign("×"), self._squeezed(top, room - 4)])]
            case t.Quotient(t.Sum() as top, bottom):
                first, *rest = self._summands(top, room - 4)
                closing = row(
                    [self.n.sign(")"), self.n.sign("/"), self.n.bound(self._squeezed(bottom, room - 4), ATOM)]
                )
                parts = [row([self.n.sign("("), first]), *rest, closing]
            case t.Sum():
                parts = self._summands(side, room)
            case t.Formula(expr):
                parts = list(self.terms.scalars.pieces(self.terms.names.expr(expr)))
            case _:
                parts = [self._squeezed(side, room)]
        if isinstance(relation, Box) and parts[0].width > room:  # a long label takes a line of its own
            return [lead, *self._pieces(("", side), width)]
        return [row([lead, parts[0]]), *parts[1:]]

    def _summands(self, total: t.Sum, room: float) -> list[Box]:
        """One that is too wide by itself, such as a long product, is broken further."""
        parts = []
        for k, (term, whole) in enumerate(zip(total.terms, self.terms.summands(total, room / 2 - 4))):
            sign, inner = ("-", term.term) if isinstance(term, t.Negative) and k else ("+" if k else "", term)
            is_broken = whole.width > room and isinstance(inner, t.Product)
            parts += self._pieces((sign, inner), room) if is_broken else [whole]
        return parts

    def _reciprocal(self, term: t.Term, room: float) -> list[Box]:
        n = self.n
        share = n.fraction(n.atom("1"), self._squeezed(term, room - 4))
        if share.width <= room or not isinstance(term, t.Sum):
            return [share]
        first, *rest = self.terms.summands(term, room / 2 - 4)
        return [row([n.atom("1"), n.sign("/"), n.sign("("), first]), *rest[:-1], row([rest[-1], n.sign(")")])]

    def _squeezed(self, term: t.Term, width: float) -> Box:
        for share in (1, 2, 3, 5):
            if (result := self.terms(term, width / share - 3)).width <= width:
                break
        return result

    def _side_by_side(self, groups: list[Lines], width: float) -> Iterator[Lines]:
        gap, waiting = self.n.sign("gap"), list[Box]()
        for group in groups:
            single = row([*filter(None, [group.head]), group.lines[0]]) if len(group.lines) == 1 else None
            if waiting and (single is None or between(gap, [*waiting, single]).width > width):
                yield Lines(None, [between(gap, waiting)], apart=waiting)
                waiting = []
            if single is None:
                yield group
            else:
                waiting.append(single)
        if waiting:
            yield Lines(None, [between(gap, waiting)], apart=waiting)

    def _listing(self, name: t.Term, value: t.Value) -> Iterator[Lines]:
        M = value.matrix
        if value.form == "function" or M.m * M.n > (LISTED if M.n == 1 else LISTED // 10):
            return
        label = self.terms(name, self.n.line)
        if label.level < ATOM or isinstance(name, t.Name) and self.terms.names.has_subscript(name.key):
            label = self.n.parens(label)
        first = self.terms.facts.problem.first_index if name == t.Name("x_hat") else 1
        for k, x in enumerate(M.written(i, j) for i in range(M.m) for j in range(M.n)):
            index = f"{k // M.n + 1},{k % M.n + 1}" if M.n > 1 else str(k + first)
            head = self.n.subscript(label, index) if M.m * M.n > 1 else label
            if isinstance(x, arb) or value.form == "decimal":
                pieces = [self.n.sign("≈"), self.terms.values.decimal(x)]
            else:
                whole = self.terms.scalars(expr := self.terms.names.expr(x))
                fits = whole.width <= self.n.line - head.width - 3
                pieces = [self.n.sign("="), *([whole] if fits else self.terms.scalars.pieces(expr))]
            yield Lines(head, fill(pieces, self.n.line - head.width), tight=True)


def _flat(group: Lines) -> list[Box]:
    """The lines, with the head put before the first."""
    return group.lines if group.head is None else [row([group.head, group.lines[0]]), *group.lines[1:]]


def _is_a_few_formulas(M: Mat) -> bool:
    """A shortened number still has its decimal, but a shortened formula says little."""
    if not isinstance(M, SymbolicMat) or M.m * M.n > 16:
        return False
    return not all(map(is_constant, M.entries())) and all(size(x) < 200 for x in M.entries())
