"""Hypothesis strategies for terms such as a reader builds."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from pacsym.terms import types
from pacsym.terms.logic import exists_in, forall_in
from pacsym.terms.term import INFINITY, RELATIONS, Term, app, num, var
from pacsym.terms.types import INT, REAL, function_type
from pacsym.theories.exponentials import E
from pacsym.theories.reals import PI

X, Y, N, K = var("x"), var("y"), var("n", INT), var("k", INT)
EVENT, RANDOM = var("A", types.EVENT), var("X", types.RANDOM)
UNKNOWN, FAMILY = var("f", function_type((REAL,), REAL)), var("B", function_type((INT,), types.EVENT))
VARIABLES = {variable.name: variable for variable in (X, Y, N, K, EVENT, RANDOM, UNKNOWN, FAMILY)}

_UNARY = ["neg", "neg", "exp", "log", "log2", "sqrt", "abs", "floor", "ceil", "factorial"]
_UNARY += ["sinh", "cosh", "tanh", "erf", "erfc", "sin", "cos", "tan", "arctan"]
_BINARY = [*"++--**//^^", "min", "max", "logb", "binomial"]
_DECIMALS = ["0", "1", "2", "3", "0.5", "0.1", "2.25"]
_SIGNS = sorted(RELATIONS)


def quick(examples: int = 100) -> settings:
    """Seeded settings, with no clock in them."""
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=HealthCheck,
    )


def rationals(bound: int = 4) -> st.SearchStrategy[Fraction]:
    return st.builds(Fraction, st.integers(-bound, bound), st.sampled_from([1, 1, 2, 3]))


def points() -> st.SearchStrategy[dict[Term, Fraction]]:
    """Values for x, y, n and k."""
    whole = st.integers(-3, 4).map(Fraction)
    return st.fixed_dictionaries({X: rationals(), Y: rationals(), N: whole, K: whole})


@st.composite
def expressions(draw: st.DrawFn, depth: int = 3, everything: bool = False) -> Term:
    """Numbers in x, y, n and k, with finite sums and products. With `everything`, the whole language."""
    return _Grower(draw, everything).number(depth, (X, Y, N, K))


@st.composite
def formulas(draw: st.DrawFn, depth: int = 3, everything: bool = False) -> Term:
    """Relations between `expressions`, joined and quantified."""
    return _Grower(draw, everything).formula(depth, (X, Y, N, K))


class _Grower:
    def __init__(self, draw: st.DrawFn, everything: bool) -> None:
        self.draw, self.everything = draw, everything

    def pick(self, choices: Sequence):  # type: ignore[no-untyped-def, type-arg]
        return choices[self.draw(st.integers(0, len(choices) - 1))]

    def limits(self, scope: tuple[Term, ...]) -> list[Term]:
        whole = [num(0), num(1), num(3), *[v for v in scope if v.type.result is INT]]
        return [self.pick(whole), self.pick(whole)]

    def number(self, depth: int, scope: tuple[Term, ...]) -> Term:
        kinds = ["leaf", "unary", "binary", "binary", "binary", "ranged"]
        kind = self.pick(kinds + ["chance", "analysis", "unknown"] * self.everything) if depth else "leaf"
        if kind == "leaf":
            literals = _DECIMALS + ["1e-17", "1.5e-9", "12e20"] * self.everything
            leaves = [*scope, *scope, *[num(Fraction(text)) for text in literals], E, PI]
            return self.pick(leaves + [RANDOM] * self.everything)
        if kind == "ranged":
            index = var(self.pick("ijk"), INT)
            op = self.pick(["sum", "sum", "prod", "maximum", "minimum", "argmin"])
            return app(op, index, self.number(depth - 1, (*scope, index)), *self.limits(scope))
        if kind == "analysis":
            return self.analysis(("integral", "limit", "sum"), depth, scope)
        if kind == "chance":
            op = self.pick(["Pr", "given", "indicator", "E"])
            part = self.number if op == "E" else self.formula
            return app(op, *[part(depth - 1, scope) for _ in range(1 + (op == "given"))])
        first = self.number(depth - 1, scope)
        if kind == "unknown":
            iterated = app("iterate", Y, app("call", UNKNOWN, Y), N, first)
            return self.pick([app("call", UNKNOWN, first), iterated])
        if kind == "unary":
            return app(self.pick(_UNARY), first)
        return app(self.pick(_BINARY), first, self.number(depth - 1, scope))

    def analysis(self, ops: Sequence[str], depth: int, scope: tuple[Term, ...]) -> Term:
        op = self.pick(ops)
        bound = var("i", INT) if op in ("sum", "summable") else var(self.pick("tx"))
        body, (low, high) = self.number(depth - 1, (*scope, bound)), self.limits(scope)
        if op in ("integral", "integrable"):
            return app(op, bound, body, self.pick([low, -INFINITY]), self.pick([high, INFINITY]))
        rest = {"limit": [], "converges": [], "tends": [low], "derivative": [bound * body, low, high]}
        return app(op, bound, body, *rest.get(op, [low, INFINITY]))

    def formula(self, depth: int, scope: tuple[Term, ...]) -> Term:
        kinds = ["relation", "chain", "not", "and", "or", "implies", "range"]
        kinds += ["forall", "exists", "predicate", "event"] * self.everything
        kind = self.pick(kinds) if depth > 1 else "relation"
        if kind in ("relation", "chain"):
            sides = [self.number(max(depth - 1, 0), scope) for _ in range(2 + (kind == "chain"))]
            links = [app(self.pick(_SIGNS), *pair) for pair in zip(sides, sides[1:], strict=False)]
            return app("and", *links) if links[1:] else links[0]
        if kind == "range":
            index = var(f"i{depth}", INT)
            body = self.formula(depth - 1, (*scope, index))
            return self.pick([forall_in, exists_in])(index, *self.limits(scope), body)
        if kind in ("forall", "exists"):
            bound = self.pick([X, K, var("t")])
            body = self.formula(depth - 1, (*scope, bound))
            return (
                app("forall", bound, body)
                if kind == "forall"
                else app("not", app("forall", bound, app("not", body)))
            )
        if kind == "predicate":
            return self.analysis(("summable", "integrable", "converges", "tends", "derivative"), depth, scope)
        if kind == "event":
            member = app("call", FAMILY, K)
            independent = app("independent", K, app("indicator", member), 1, N)
            return self.pick([EVENT, member, independent, app("has_mean", RANDOM), app("surely", EVENT)])
        count = {"not": 1, "implies": 2}.get(kind) or self.pick([2, 3])
        return app(kind, *[self.formula(depth - 1, scope) for _ in range(count)])
