"""The sizes in a statement. Each starts unknown, and two are made one only where a formula needs it."""

from itertools import count
from typing import Any

from exactproj import limits
from exactproj.proof import terms as t
from exactproj.proof.record import rewritten
from exactproj.proof.statements import ONE, SCALAR, Asked
from exactproj.proving.spelling import GREEK


class Sizes:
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
