"""Version 1 certificates, brought up to version 2 so that the one checker judges them.

Version 1 showed tables, models and conditions without claiming them. Here they become claims, and the
witnesses that it lacked are worked out. The checker believes none of it.
"""

import json
import re
from dataclasses import replace
from typing import Any

from flint import ctx

from exactproj.algebra.enclosure import enclosed_inverse
from exactproj.algebra.gram import InnerProduct
from exactproj.algebra.gram_schmidt import orthogonalise
from exactproj.algebra.subspace import Subspace
from exactproj.certificates.flat import Flat
from exactproj.derive.gram_schmidt import scaled_columns
from exactproj.derive.summary import INFERENCE
from exactproj.errors import VerificationError
from exactproj.exact import build
from exactproj.exact.diagonal import DiagonalMat
from exactproj.exact.enclosed import working_bits
from exactproj.proof.definitions.functions import squared_error
from exactproj.proof.document import Display, Document, Unprinted, Unproved
from exactproj.proof.terms import SquaredError
from exactproj.render.source import source

Json = Any

CONDITIONS = (["The answer holds for"], ["Some steps divide by more, and as written they also need"])
STATISTICS = "rows_used sse residual_sd r_squared adjusted_r_squared f_statistic".split()  # the rows of their table


def upgraded(problem: Json) -> Json:
    upgrade = _Upgrade(problem)
    steps = upgrade.blocks(problem["steps"])
    values = {key: value for key, value in upgrade.values.items() if not _is_left_over(problem, key)}
    return problem | {"values": values, "ranks": upgrade.node(problem["ranks"]), "steps": steps, "steps_need": []}


def add_witnesses(flat: Flat) -> None:
    values = flat.values
    if (W := values.get("W")) and not isinstance(W, DiagonalMat):
        values["W_basis"] = orthogonalise(Subspace(build.identity(W.n), InnerProduct(W))).X
    if "near_inverse" in values:
        with ctx.workprec(working_bits(*map(values.get, "Gcs"))):
            values["covariance"] = enclosed_inverse(values["G"])


def completed(document: Document, problem: Json) -> Document:
    """The document, with the claims that its page lacked."""
    facts, blocks = document.facts, list(document.blocks)
    if "orthogonal_basis" in facts.letters:
        blocks.append(Unprinted(tuple(scaled_columns(facts))))
    for text in re.findall(r'"expr": ("Integral\(.*?")}', json.dumps(problem["steps"])):
        if json.loads(text) != source(squared_error(facts.problem)):
            blocks.append(Display((Unproved("the integral that the page says is minimised", SquaredError()),)))
    return replace(document, blocks=tuple(blocks))


def _is_left_over(problem: Json, key: str) -> bool:
    """Version 1 stored some values that it neither printed nor needs now."""
    may_be_idle = key.startswith("lambda_") or key in ("Q", "R") and problem["kind"] != "qr"
    return key in ("sum_w", "sum_y") or may_be_idle and json.dumps(_old_name(key)) not in json.dumps(problem["steps"])


class _Upgrade:
    def __init__(self, problem: Json) -> None:
        self.problem, self.values = problem, dict(problem["values"])
        self.balls = [_old_name(key) for key, M in self.values.items() if isinstance(M, dict) and "balls" in M]
        self.equations = 0  # of single points, so far

    def blocks(self, steps: list[Json]) -> list[Json]:
        """The conditions stood twice, on the page and in the answer. Now the page only marks their place."""
        starts = [k for k, block in enumerate(steps) if block.get("parts") in CONDITIONS]
        shown = [item["expr"] for k in starts for item in steps[k + 1]["items"]]
        if starts and shown != self.problem["answer"]["conditions"]:
            raise VerificationError("the page prints other conditions than those of the answer")
        kept = [(k, block) for k, block in enumerate(steps) if k - 1 not in starts]
        return [{"tag": "conditions"} if k in starts else self.node(block) for k, block in kept]

    def node(self, old: Json) -> Json:
        match old:
            case list():
                return list(map(self.node, old))
            case {"is": "Text", "parts": ["For ", {"is": "Formula", "expr": point}, _, reason, ")."]}:
                symbol, value = re.findall(r'\AEq\((Symbol\(".*?"\)|\w+), (.*)\)\Z', point)[0]
                return {"tag": "refused", "symbol": symbol, "value": value, "reason": reason}
            case {"is": "Table", "header": header, "rows": rows}:
                return self.table([[cell["parts"] for cell in line] for line in (header, *rows)])
            case {"is": "Formula" | "Posed" | "Model" | "Combination"}:
                return self.shown(old)
            case {"is": "Equal", "terms": terms} if self.has_balls(terms):
                return self.about_balls(terms)
            case {"is": "Encloses", "near_inverse": M}:
                return self.retagged(old | {"near_inverse": {"is": "Value", "matrix": M, "form": "plain"}})
            case {"is": "Law", "letter": "A"} if "A" in self.values and not self.has_independent_columns():
                renamed = json.dumps(old).replace(json.dumps(_old_name("A")), json.dumps(_old_name("B")))
                return self.retagged(json.loads(renamed) | {"letter": "B"})
            case {"is": str()}:
                return self.retagged(old)
            case dict():
                return {key: self.node(value) for key, value in old.items()}
        return old

    def retagged(self, old: Json) -> Json:
        """NormSquared became norm_squared, and so on."""
        fields = {key: self.node(value) for key, value in old.items() if key != "is"}
        return {"tag": re.sub("(?<=.)([A-Z])", r"_\1", old["is"]).lower(), **fields}

    def shown(self, old: Json) -> Json:
        """What was shown with no claim behind it."""
        match old:
            case {"is": "Formula", "expr": str(text)} if text.startswith(("g(", "Integral(")):
                return {"tag": "applied", "letter": "g"} if text[0] == "g" else {"tag": "squared_error"}
            case {"is": "Posed", "left": {"expr": str(label)}, "right": {"expr": expr}}:
                number = re.fullmatch(r'Symbol\("phi_([0-9]+)"\)', label)
                key, index = ("basis", int(number[1]) - 1) if number else ("f", 0)
                return {"tag": "stated", "key": key, "index": index, "expr": expr}
            case {"is": "Posed", "left": {"key": "A" | "b" as key}, "right": {"is": "Value"} as rows}:
                if "points" not in self.values:
                    return _unproved("the rows of the design matrix that the page shows", self.node(rows))
                functions = "basis" if key == "A" else "response"
                return {"tag": "samples", "functions": functions, "rows": self.node(rows), "points": _name("points")}
            case {"is": "Model", "at_point": True, "functions": entries, "response": right}:
                self.equations += 1
                return {
                    "tag": "row_equation",
                    "row": self.equations - 1,
                    **self.node({"entries": entries, "right": right}),
                }
            case {"is": "Model", "functions": basis, "response": response}:
                return {"tag": "model", "basis": [u["expr"] for u in basis], "response": response["expr"]}
            case {"is": "Combination", "label": label, "coefficients": coefficients, "basis": basis}:
                if label["expr"] not in self.problem["formulas"].get("response", [label["expr"]]):
                    raise VerificationError("the fitted function is set equal to something other than the response")
                return {"tag": "combination", "coefficients": self.node(coefficients), "basis": basis}
        return self.retagged(old)

    def about_balls(self, terms: list[Json]) -> Json:
        """Version 1 called balls equal if they overlapped."""
        match terms:
            case [{"is": "Product", "factors": [M, {"key": "x_hat"} as x]}, {"key": "c"} as c]:
                fields = {"matrix": M, "right": c, "solution": x, "near_inverse": _old_name("near_inverse")}
                return {"tag": "encloses", **self.node(fields)}
        return {"tag": "rounds", "terms": self.node(terms)}

    def table(self, lines: list[list[list[Json]]]) -> Json:
        """Each cell is a list of parts. Its place in the table says what it is the value of."""
        heading, *body = lines
        if heading[0] == ["term"]:
            cells = [self.node(heading), *(self.coefficient(j, line) for j, line in enumerate(body))]
        elif heading[0] == ["statistic"]:
            keys = [*STATISTICS, ""][: len(body)]  # the last row, if there is one, is a p-value
            cells = [self.node(heading), *(self.statistic(key, *line) for key, line in zip(keys, body, strict=True))]
        else:
            cells = self.data(lines)
        header, *rows = [[{"tag": "text", "parts": parts} for parts in line] for line in cells]
        return {"tag": "table", "header": header, "rows": rows}

    def coefficient(self, j: int, line: list[list[Json]]) -> list[list[Json]]:
        label, (estimate,), error, t, *inferred = line
        cells = [self.node(label), [_shown(_part("x_hat", j, 0), self.node(estimate))]]
        return [*cells, self.cell(f"se_{j + 1}", error), self.cell(f"t_{j + 1}", t), *map(self.inferred, inferred)]

    def statistic(self, key: str, label: list[Json], cell: list[Json]) -> list[list[Json]]:
        if key == "f_statistic":
            explained, freedom = re.findall(r"\AF on (\S+) and (\S+) degrees of freedom\Z", label[0])[0]
            return [[_count("explained", explained), _count("freedom", freedom)], self.cell(key, cell)]
        value = [_count(key, *cell)] if key == "rows_used" else self.cell(key, cell) if key else self.inferred(cell)
        return [self.node(label), value]

    def data(self, lines: list[list[list[Json]]]) -> list[list[list[Json]]]:
        """The table is the only record of the points. A fit in balls had no record of its weights."""
        columns = [[self.node(value) for (value,) in line[1:]] for line in lines]
        if self.balls and json.dumps(_old_name("W")) in json.dumps(self.problem["steps"]):
            cells = [[_unproved("the table of data", value) for value in column] for column in columns]
        else:
            self.values["points"] = [[value["matrix"][0][0] for value in point] for point in zip(*columns)]
            cells = [
                [_shown(_part("points", i, j), v) for i, v in enumerate(column)] for j, column in enumerate(columns)
            ]
        return [[self.node(line[0]), *([cell] for cell in column)] for line, column in zip(lines, cells)]

    def cell(self, key: str, parts: list[Json]) -> list[Json]:
        (part,) = parts
        if part in ("undefined", {"is": "Formula", "expr": "oo"}):
            return [{"tag": "undefined", "key": key, "infinite": part != "undefined"}]
        return [_shown(_name(key), self.node(part))]

    def inferred(self, parts: list[Json]) -> list[Json]:
        return [part if isinstance(part, str) else _unproved(INFERENCE, self.node(part)) for part in parts]

    def has_balls(self, terms: list[Json]) -> bool:
        text = json.dumps(terms) if self.balls else ""
        return '{"balls": ' in text or any(json.dumps(name) in text for name in self.balls)

    def has_independent_columns(self) -> bool:
        return len(self.problem["ranks"]["rank"]["columns"]) == len(self.values["A"][0])


def _old_name(key: str) -> Json:
    return {"is": "Name", "key": key}


def _name(key: str) -> Json:
    return {"tag": "name", "key": key}


def _part(key: str, row: int, column: int) -> Json:
    return {"tag": "part", "term": _name(key), "row": row, "column": column}


def _shown(term: Json, value: Json) -> Json:
    return {"tag": "shown", "term": term, "value": value}


def _count(key: str, text: str) -> Json:
    return _shown(_name(key), {"tag": "value", "matrix": [[text.replace(",", "")]], "form": "count"})


def _unproved(what: str, term: Json) -> Json:
    return {"tag": "unproved", "what": what, "term": term}
