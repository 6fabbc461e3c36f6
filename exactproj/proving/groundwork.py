"""What a search starts from: the givens as rules and facts, and the short terms that their letters make."""

from collections.abc import Callable, Iterable

from flint import fmpq

from exactproj.proof import terms as t
from exactproj.proof.document import walk
from exactproj.proof.general.algebra import frozen, scaled
from exactproj.proof.general.rules import axioms
from exactproj.proof.general.theorems import Knowledge, divisors
from exactproj.proof.statements import (
    ONE,
    SCALAR,
    Asked,
    Shape,
    Statement,
    meaning,
    shape,
)
from exactproj.proof.terms import ZERO, Term
from exactproj.proving import squares
from exactproj.proving.chains import number, written
from exactproj.proving.completion import Completion, deduced
from exactproj.proving.rewriting import Fact


class Groundwork:
    def __init__(self, asked: Asked, tick: Callable[[], None]) -> None:
        self.asked, self._knowledge = asked, Knowledge(asked)
        self.algebra = self._knowledge.algebra
        self.rules = Completion(self.algebra, tick)
        self.facts: list[Fact] = []  # other than equations, which are among the rules
        self._names = {node.key for node in walk(asked) if isinstance(node, t.Variable)}
        self._names |= {size for node in walk(asked) if isinstance(node, t.Variable) for size in shape(node)}
        self._defined: set[object] = set()  # the inverses and pseudoinverses whose equations are among the rules
        self.facts += [Fact(Statement("invertible", M)) for M in divisors(asked)]
        givens = [self._unpacked(Fact(part)) for given in asked.givens for part in meaning(given)]
        self._weigh([fact.statement for fact in givens if fact.statement.relation == "="])
        for fact in givens:
            self.learn(fact)
        self._define(asked, [])

    def learn(self, fact: Fact) -> Fact:
        if fact.statement.relation == "=":
            self.rules.add(fact)
            return fact
        self.facts.append(fact)
        if fact.statement.relation == "invertible" and len(set(shape(M := fact.statement.sides[0]))) == 1:
            self._define(t.Inverse(M), [fact])
        return fact

    def _all(self, relation: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.statement.relation == relation]

    def _known(self, statement: Statement) -> Fact | None:
        key, strict = self._knowledge.key, Statement(">", *statement.sides) if statement.relation == ">=" else statement
        return next((fact for fact in self.facts if key(fact.statement) in (key(statement), key(strict))), None)

    def _define(self, node: object, needs: list[Fact]) -> None:
        """Adds the equations that define each inverse and pseudoinverse in it."""
        for axiom in (axiom for part in walk(node) if isinstance(part, Term) for axiom in axioms(part)):
            if (key := self._knowledge.key(axiom)) not in self._defined:
                self._defined.add(key)
                self.rules.add(Fact(axiom, None, needs))

    def _unpacked(self, fact: Fact) -> Fact:
        """A given about subspaces, as an equation with a new letter."""
        A, B = fact.statement.sides
        match fact.statement.relation:
            case "within":
                rule, size = "columns", (shape(B)[1], shape(A)[1])
            case "kernel":
                rule, size = "rows", (shape(B)[0], shape(A)[0])
            case "filled":
                rule, size = "solutions", (shape(B)[1], shape(A)[1])
            case _:
                return fact
        self.facts.append(fact)
        new = self._new(("alpha", "beta", "gamma") if size == SCALAR else "zwcd" if size[1] == ONE else "XYZKM", size)
        self._names.add(new.key)
        return deduced(rule, (A, B, new), [fact])

    def _weigh(self, equations: list[Statement]) -> None:
        """A letter that stands alone on one side, and not on the other, is defined by it."""
        definitions: dict[Term, Term] = {}

        def reach(term: Term) -> set[Term]:
            own = {node for node in walk(term) if isinstance(node, t.Variable)}
            return own.union(*(reach(definitions[v]) for v in own if v in definitions))

        for left, right in (sides for statement in equations for sides in (statement.sides, statement.sides[::-1])):
            if isinstance(left, t.Variable) and left not in definitions and left not in reach(right):
                definitions[left] = right
        for variable in sorted(definitions, key=lambda v: len(reach(definitions[v]))):
            heaviest = max(
                (self.rules.weight("".join(s) + w) for s, w in self.algebra.expand(definitions[variable])), default=1
            )
            ((scalars, word),) = self.algebra.expand(variable)
            letter = word or scalars[0]
            self.rules.weights |= dict.fromkeys((letter, self.algebra.letters[letter].transpose), heaviest + 1)

    def _new(self, letters: Iterable[str], size: Shape) -> t.Variable:
        letters = list(letters)
        names = (*letters, *(f"{letters[0]}{k}" for k in range(1, 99)))
        return t.Variable(next(name for name in names if name not in self._names), *size)

    def _words(self, most: int, *, reduced: bool = True) -> dict[Shape, list[str]]:
        """The shortest of each shape. If reduced, only those that no rule applies to."""
        algebra = self.algebra
        used = {letter for rule in self.rules.rules for s, w in rule.gap for letter in "".join(s) + w}
        used |= {
            letter
            for node in walk(self.asked)
            if isinstance(node, t.Variable | t.Inverse | t.Pseudoinverse)
            for s, w in algebra.expand(node)
            for letter in w
        }
        letters = [
            c
            for c, own in algebra.letters.items()
            if (c in used or own.transpose in used) and own[:2] != SCALAR and not isinstance(own.term, t.Unit)
        ]
        found: dict[Shape, list[str]] = {
            (rows, rows): [""] for c in letters if (rows := algebra.letters[c].rows) != ONE
        }
        latest = [""]
        for _ in range(6 if reduced else 4):
            longer, latest = (
                [
                    c + word
                    for word in latest
                    for c in letters
                    if not word or algebra.letters[c].columns == algebra.letters[word[0]].rows
                ],
                [],
            )
            for word in longer:
                size = algebra.letters[word[0]].rows, algebra.letters[word[-1]].columns
                is_plain = not algebra.split(word)[0] and len(found.setdefault(size, [])) < most
                if is_plain and not (reduced and self.rules.rewrite(((), word))):
                    found[size].append(word)
                    latest.append(word)
        return found

    def _squares(self, most: int) -> list[squares.Candidate]:
        signed = list(map(excess, [*self._all(">"), *self._all(">=")]))
        return squares.candidates(
            self.rules, self._pool(most), signed, [fact.statement.sides[0] for fact in self._all("definite")]
        )

    def _pool(self, most: int) -> dict[Shape, list[Term]]:
        """The parts of the statement, and then short words. Of those with one normal form, the first is kept."""
        claims = list(walk(self.asked.claims))
        parts = [node.term for node in claims if isinstance(node, t.NormSquared)]
        parts += [node for node in (*claims, *walk(self.asked.givens)) if isinstance(node, t.Variable)]
        parts += [number(1), *(node for node in claims if isinstance(node, t.Product) and shape(node)[1] == ONE)]
        parts += [
            written(self.algebra, {m: fmpq(1)}, shape(part))
            for part in parts
            for m in self.rules.normal(self.algebra.expand(part))
            if m[0] and m[1]
        ]
        words = self._words(most, reduced=False)
        parts += [written(self.algebra, {((), word): fmpq(1)}, size) for size in words for word in words[size]]
        pool: dict[Shape, dict[object, Term]] = {}
        for part in parts:
            size, value = shape(part), self.rules.normal(self.algebra.expand(part))
            if value and (size[0] != ONE or size == SCALAR) and len(pool.setdefault(size, {})) < most:
                pool[size].setdefault(frozen(scaled(value, 1 / value[min(value)])), part)
        return {size: list(terms.values()) for size, terms in sorted(pool.items(), key=lambda pair: pair[0][1] != ONE)}


def excess(fact: Fact) -> Term:
    """What an inequality says is not negative."""
    left, right = fact.statement.sides
    return left if right == ZERO else t.Negative(right) if left == ZERO else t.Group(left - right)
