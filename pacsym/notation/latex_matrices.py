"""Lays out vectors, matrices and functions of them as a textbook does. Notes do not read these back."""

from __future__ import annotations

from pacsym.notation.boxes import Box, command, fenced, function, joined, matrix, named, row, script, text
from pacsym.notation.coercions import is_vector
from pacsym.notation.latex_objects import Layout, is_free_of_scripts
from pacsym.notation.spellings import MATRIX_OPERATORS, spelt_as
from pacsym.notation.tightness import ATOM, FACTOR, PRODUCT, RELATION, SIGNED, SUM, Piece
from pacsym.terms.shapes import shape_of
from pacsym.terms.term import ONE, ZERO, Term, app, num

_MINUS_ONE = num(-1)
_NORMS = {
    "length": row("F"),
    "one_norm": row("1"),
    "max_norm": row(r"\infty"),
    "operator_norm": named("op"),
}
_HEADS = {
    **{"det": function("det"), "trace": named("tr"), "diag": named("diag"), "ball": command("mathcal", "B")},
    **{"lambda_min": script(row(r"\lambda"), function("min")), "covariance": named("Cov")},
    "lambda_max": script(row(r"\lambda"), function("max")),
}
_PROPERTIES = {
    "convex": "convex",
    "convex_set": "convex",
    "differentiable": "differentiable",
    "closed": "closed",
}
_GRADIENTS = {"gradient": row(r"\nabla "), "subgradient": row(command("tilde", r"\nabla"), " ")}


class MatrixLayout:
    """Sums, products and means are left out, since they look as those of numbers do."""

    def __init__(self, layout: Layout) -> None:
        self.name, self.box, self.base = layout.name, layout.box, layout.base

    def piece(self, term: Term) -> Piece | None:
        if term.op not in MATRIX_OPERATORS:
            return None
        return self._algebra(term) or self._entries(term) or self._formula(term) or self._applied(term)

    def _algebra(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case "plus", (left, right) if right.op == "scale" and right.args[0] is _MINUS_ONE:
                return self.box(Term("difference", (left, right.args[1]))), SUM
            case "scale", (c, A) if c is _MINUS_ONE:
                return self.box(Term("opposite", (A,))), SIGNED
            case "zero", _:
                return command("mathbf", "0"), ATOM
            case "identity" | "unit", (index, *_):
                return script(row("I" if term.op == "identity" else "e"), self.box(index)), ATOM
            case "transpose" | "inverse", (A,):
                mark = row(r"\top") if term.op == "transpose" else row("-", "1")
                return script(self.base(A), above=mark), FACTOR
            case "outer", (x, y):
                box = self.box(app("times", x, app("transpose", y)))
                return box, SIGNED if box.latex[0] == "-" else PRODUCT
            case "dot", sides:
                return fenced(joined(", ", map(self.box, sides)), r"\langle", r"\rangle"), ATOM
            case op, (A,) if op in _NORMS:
                bars = fenced(self.box(A), r"\lVert", r"\rVert")
                return bars if op == "length" and is_vector(A) else script(bars, _NORMS[op]), ATOM
        return None

    def _entries(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case "entry" | "matrix_entry", (A, *indices):
                whole = self.box(A)
                is_bare = A.op in ("column", "rows") or (A.op == "var" and is_free_of_scripts(whole))
                return script(whole if is_bare else fenced(whole), joined(", ", map(self.box, indices))), ATOM
            case "column", entries:
                return matrix([[self.box(x)] for x in entries]), ATOM
            case "rows", rows:
                is_explicit = all(each.op == "column" for each in rows)
                cells = [each.args if is_explicit else (app("transpose", each),) for each in rows]
                return matrix([list(map(self.box, line)) for line in cells]), ATOM
            case "tabulated", (i, body, size):
                return script(fenced(self.box(body)), row(self.box(i), " = ", "1"), self.box(size)), FACTOR
        return None

    def _formula(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case "symmetric", (A,):
                return self.box(Term("same", (A, app("transpose", A)))), RELATION
            case "psd" | "pd", (A,):
                return row(self.box(A, SUM), r" \succeq " if term.op == "psd" else r" \succ ", "0"), RELATION
            case "has_matrix_mean_over", (z, body, law):
                return row(
                    self.box(Term("mean_over", (z, app("length", body), law))), " < ", r"\infty"
                ), RELATION
            case "mu_convex", (z, body, mu) if mu is ZERO:
                return self._formula(Term("convex", (z, body)))
            case op, parts if op in _PROPERTIES:
                subject = self._function(*parts) if term.bound else self.box(parts[0], SUM)
                return row(subject, text(f" is {_PROPERTIES[op]}")), RELATION
            case "strongly_convex" | "mu_convex" | "smooth", (z, body, rate):
                quality = text("-smooth" if spelt_as(term) == "smooth" else "-strongly convex")
                return row(self._function(z, body), text(" is "), self.box(rate, FACTOR), quality), RELATION
            case "is_subgradient", (z, body, x, g):
                return row(self.box(g, SUM), r" \in ", r"\partial ", self._at(z, body, x)), RELATION
        return None

    def _applied(self, term: Term) -> Piece | None:
        match term.op, term.args:
            case op, (z, body, x) if op in _GRADIENTS:
                return row(_GRADIENTS[op], self._at(z, body, x)), FACTOR
            case "eigenvalue", (A, i) if i in (ONE, shape_of(A)[0]):
                return self._applied(Term("lambda_min" if i is ONE else "lambda_max", (A,)))
            case "eigenvalue" | "eigenvector", (A, i):
                # As order statistics are, since a plain index usually counts from the largest.
                head = script(row(r"\lambda" if term.op == "eigenvalue" else "v"), fenced(self.box(i)))
                return row(head, fenced(self.box(A))), FACTOR
            case "project", (x, K):
                return row(script(row(r"\Pi"), self.box(K)), fenced(self.box(x))), FACTOR
            case op, (A,) if op in _HEADS and A.op in ("column", "rows"):  # which has its brackets
                return row(_HEADS[op], self.box(A)), FACTOR
            case op, arguments if op in _HEADS:
                return row(_HEADS[op], fenced(joined(", ", map(self.box, arguments)))), FACTOR
        return None

    def _function(self, z: Term, body: Term) -> Box:
        """`f`, `f(t, ·)` or `(z ↦ body)`."""
        if not _is_applied_to(body, z):
            return fenced(row(self.box(z), r" \mapsto ", self.box(body)))
        head, others = self._head(body), list(map(self.box, body.args[1:-1]))
        return row(head, fenced(joined(", ", [*others, row(r"\cdot")]))) if others else head

    def _at(self, z: Term, body: Term, x: Term) -> Box:
        """`f(t, x)` where x is the only vector, so that it is plain which argument varies."""
        if _is_applied_to(body, z) and all(other.type.is_number for other in body.args[1:-1]):
            return row(self._head(body), fenced(joined(", ", map(self.box, (*body.args[1:-1], x)))))
        return row(self._function(z, body), fenced(self.box(x)))

    def _head(self, call: Term) -> Box:
        return self.name(call.name) if call.name else self.box(call.args[0], ATOM)


def _is_applied_to(body: Term, z: Term) -> bool:
    """Whether it is a function with z as its last argument, and nowhere else."""
    others = body.args[body.op == "defined" : -1]
    is_call = body.op in ("call", "apply", "defined") and len(body.args) > 1
    return is_call and body.args[-1] is z and all(z not in other.free for other in others)
