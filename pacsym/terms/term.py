"""The one data type for numbers, expressions, relations and events."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

# A binder's arguments are its variable, then this many terms in the variable's scope, then the others.
BINDERS = {
    **dict.fromkeys(("sum", "prod", "integral", "maximum", "minimum", "argmin"), 1),  # i, body, lo, hi
    **dict.fromkeys(("summable", "integrable", "independent"), 1),  # i, body, lo, hi
    **dict.fromkeys(("series", "tail_integral", "tail_summable", "tail_integrable"), 1),  # i, body, lo
    **dict.fromkeys(("limit", "converges", "forall"), 1),  # x, body
    "tends": 1,  # x, body, its limit at +oo
    "iterate": 1,  # y, g(y), how many times, start
    "derivative": 2,  # x, F, f, lo, hi
}
# These speak of all outcomes at once, so they bind every random variable and event in them.
OUTCOME_BINDERS = frozenset({"Pr", "given", "E", "surely", "has_mean", "independent"})
RELATIONS = frozenset({"<", "<=", "=", "!=", ">", ">="})
CONNECTIVES = frozenset({"and", "or", "not", "implies"})
PREDICATES = frozenset(
    {"surely", "has_mean", "independent", "forall", "converges", "tends", "derivative"}
    | {"summable", "integrable", "tail_summable", "tail_integrable"}
)
SORTS = ("int", "real", "event", "random")

_INTEGER_ALWAYS = frozenset({"floor", "ceil", "binomial", "factorial", "argmin", "indicator"})
_INTEGER_CLOSED = frozenset({"+", "-", "*", "neg", "abs", "min", "max"})
_NOTHING: frozenset[Term] = frozenset()
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """An operator and its arguments. Equal terms are the same object, so `is` and `==` agree.

    - `num` holds `value`. `var` holds `name` and `sort`; with `parameters` it is an unknown function.
    - `call` applies the unknown function `args[0]` to the other arguments.
    - `defined` is a use of the definition `name`. It means `args[0]`, where its other arguments have values.
    - Any other operator is spelt as in the language, with `neg` for a leading minus, `logb` for
      `log(x, base)` and `given` for `Pr(A | B)`. An empty `and` is true, and an empty `or` false.

    The operators `+ - * / **` build terms and simplify nothing.
    """

    __slots__ = (
        *("op", "args", "value", "name", "sort", "parameters"),
        *("free", "is_random", "is_integer", "is_formula", "size", "depth", "digest", "__weakref__"),
    )
    op: str
    args: tuple[Term, ...]
    value: Fraction
    name: str
    sort: str
    parameters: tuple[str, ...]
    free: frozenset[Term]
    is_random: bool  # its value depends on the outcome
    is_integer: bool  # its form alone shows that it is an integer
    is_formula: bool
    size: int
    depth: int
    digest: int  # the same in every process, unlike hash()

    def __new__(
        cls,
        op: str,
        args: tuple[Term, ...] = (),
        value: Fraction | None = None,
        name: str = "",
        sort: str = "",
        parameters: tuple[str, ...] = (),
    ) -> Term:
        key = (op, args, None if value is None else value.as_integer_ratio(), name, sort, parameters)
        term = _interned.get(key)
        if term is None:
            term = super().__new__(cls)
            term.op, term.args, term.name, term.sort, term.parameters = op, args, name, sort, parameters
            term.value = value or Fraction(0)
            term._summarise()
            _interned[key] = term  # last, so that a malformed term is never handed out half built
        return term

    def _summarise(self) -> None:
        op, args = self.op, self.args
        meant = args[:1] if op == "defined" else args
        self.size = 1 + sum([arg.size for arg in meant])
        self.depth = 1 + max([arg.depth for arg in args], default=0)
        label = zlib.crc32(f"{op} {self.name} {self.sort}".encode(errors="replace"))
        label += self.value == -1  # Python hashes -1 and -2 alike.
        self.digest = hash((label, *self.value.as_integer_ratio(), *[arg.digest for arg in args]))
        if op == "var":
            self.free = frozenset((self,))
        elif op in BINDERS:
            end = 1 + BINDERS[op]
            inside = _NOTHING.union(*[arg.free for arg in args[1:end]]) - {args[0]}
            self.free = inside.union(*[arg.free for arg in args[end:]])
        else:
            self.free = args[0].free if len(args) == 1 else _NOTHING.union(*[arg.free for arg in args])
        self.is_random = self.sort in ("event", "random") or (
            op not in OUTCOME_BINDERS and any(arg.is_random for arg in meant)
        )
        if op in ("call", "defined"):
            self.is_integer, self.is_formula = args[0].is_integer, args[0].is_formula
            return
        self.is_formula = self.sort == "event" or op in RELATIONS or op in CONNECTIVES or op in PREDICATES
        self.is_integer = (
            self.sort == "int"
            or op in _INTEGER_ALWAYS
            or (op == "num" and self.value.denominator == 1)
            or (op in _INTEGER_CLOSED and all(arg.is_integer for arg in args))
            or (
                op == "^"
                and args[0].is_integer
                and args[1].op == "num"
                and args[1].is_integer
                and args[1].value >= 0
            )
        )

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else Term(self.op, args, name=self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        value = self.value if self.op == "num" else None
        return Term, (self.op, self.args, value, self.name, self.sort, self.parameters)

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return self.name or str(self.value)
        return f"({' '.join([self.op, *map(repr, self.args)])})"

    def __add__(self, other: Operand) -> Term:
        return app("+", self, other)

    def __radd__(self, other: Operand) -> Term:
        return app("+", other, self)

    def __sub__(self, other: Operand) -> Term:
        return app("-", self, other)

    def __rsub__(self, other: Operand) -> Term:
        return app("-", other, self)

    def __mul__(self, other: Operand) -> Term:
        return app("*", self, other)

    def __rmul__(self, other: Operand) -> Term:
        return app("*", other, self)

    def __truediv__(self, other: Operand) -> Term:
        return app("/", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return app("/", other, self)

    def __pow__(self, other: Operand) -> Term:
        return app("^", self, other)

    def __neg__(self) -> Term:
        return app("neg", self)


Operand = Term | int | Fraction


def num(value: int | Fraction) -> Term:
    return Term("num", value=Fraction(value))


def var(name: str, sort: str = "real", parameters: tuple[str, ...] = ()) -> Term:
    return Term("var", name=name, sort=sort, parameters=parameters)


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else num(operand)


def app(op: str, *args: Operand) -> Term:
    return Term(op, tuple([arg if isinstance(arg, Term) else num(arg) for arg in args]))


def subterms(*roots: Term, under_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, arguments before the term that holds them."""
    seen: set[Term] = set()
    stack = [(root, False) for root in reversed(roots)]
    while stack:
        term, finished = stack.pop()
        if finished:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            if under_binders or not (term.op in BINDERS or term.op in OUTCOME_BINDERS):
                meant = term.args[:1] if term.op == "defined" else term.args
                stack.extend((arg, False) for arg in reversed(meant))


def free_variables(*terms: Term) -> list[Term]:
    """The free variables and unknown functions, by name."""
    return sorted(_NOTHING.union(*[term.free for term in terms]), key=lambda v: (v.name, v.sort))


ZERO, ONE = num(0), num(1)
E, PI, INFINITY = app("e"), app("pi"), app("oo")
TRUE, FALSE = app("and"), app("or")
