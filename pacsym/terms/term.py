"""The one data type for numbers, expressions, relations and events. An ill-typed term cannot be built."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

from pacsym.terms.operators import BINDERS as BINDERS
from pacsym.terms.operators import OPERATORS, Operator, declare
from pacsym.terms.operators import OUTCOME_BINDERS as OUTCOME_BINDERS
from pacsym.terms.types import ANY, FORMULA, INT, REAL, IllTyped, Mismatch, Type, function_type, random_of

RELATIONS = frozenset({"<", "<=", "=", "!=", ">", ">="})
CONNECTIVES = frozenset({"and", "or", "not", "implies"})

_NOTHING: frozenset[Term] = frozenset()
_NO_VALUE = Fraction(0)
_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()


class Term:
    """An operator and its arguments. Equal terms are the same object, so `is` and `==` agree.

    - `num` holds `value`. `var` holds `name`, and is an unknown function if its type has parameters.
    - `call` applies the unknown function `args[0]` to the other arguments. `lambda` is a value for one.
    - `defined` is a use of the definition `name`. It means `args[0]`, where its other arguments have values.
    - Any other `op` names a record of `pacsym.theories`.

    Every binder has one form: its arguments are its `bound` variables, the terms `inside` their scope, and
    those `outside`. The operators `+ - * / **` build terms and simplify nothing.
    """

    __slots__ = (
        *("op", "args", "value", "name", "type", "bound", "inside", "outside", "free", "parameters"),
        *("is_random", "is_integer", "is_formula", "is_core", "size", "depth", "digest", "__weakref__"),
    )
    op: str
    args: tuple[Term, ...]
    value: Fraction
    name: str
    type: Type
    bound: tuple[Term, ...]
    inside: tuple[Term, ...]
    outside: tuple[Term, ...]
    free: frozenset[Term]  # with the variables in the types of those
    # These four are read off the type. Of a function, the last three speak of its values.
    parameters: tuple[Type, ...]
    is_random: bool
    is_integer: bool
    is_formula: bool
    is_core: bool  # nothing in it unfolds
    size: int
    depth: int
    digest: int  # the same in every process, unlike hash()

    def __new__(
        cls,
        op: str,
        args: tuple[Term, ...] = (),
        value: Fraction | None = None,
        name: str = "",
        type: Type | None = None,
    ) -> Term:
        key = (op, args, None if value is None else value.as_integer_ratio(), name, type)
        term = _interned.get(key)
        if term is None:
            if (value is None, type is None) != (op != "num", op != "var") or (name and op not in _NAMED):
                raise IllTyped(f"'{op}' is malformed")
            term = super().__new__(cls)
            term.op, term.args, term.name, term.value = op, args, name, value or _NO_VALUE
            term._summarise(type)
            _interned[key] = term  # last, so that a malformed term is never handed out half built
        return term

    def _summarise(self, declared: Type | None) -> None:
        op, args, operator = self.op, self.args, OPERATORS.get(self.op)
        self.type = _result_of(operator, args) if operator else _type_of_form(self, declared)
        self.parameters, self.is_random = self.type.parameters, self.type.is_random
        self.is_integer, self.is_formula = self.type.result.value is INT, self.type.result.value is FORMULA

        start, end = (1, 1 + operator.bodies) if operator and operator.bodies else (0, 0)
        if op == "lambda":
            start, end = len(args) - 1, len(args)
        self.bound, self.inside, self.outside = args[:start], args[start:end], args[end:]
        if declared:
            self.free = declared.free | {self}
        elif self.bound:
            self.free = _free_under(self.bound, self.inside).union(*[arg.free for arg in self.outside])
        else:
            self.free = args[0].free if len(args) == 1 else _NOTHING.union(*[arg.free for arg in args])

        unfolds = operator and operator.unfold and len(args) > len(operator.argument_types)
        is_primitive = operator.is_primitive and not unfolds if operator else op != "defined"
        self.is_core = is_primitive and all(arg.is_core for arg in args)
        self.size = 1 + sum([arg.size for arg in (args[:1] if op == "defined" else args)])
        self.depth = 1 + max([arg.depth for arg in args], default=0)
        label = zlib.crc32(f"{op} {self.name} {declared.result if declared else ''}".encode(errors="replace"))
        label += op == "num" and self.value == -1  # Python hashes -1 and -2 alike.
        self.digest = hash((label, *self.value.as_integer_ratio(), *[arg.digest for arg in args]))

    def with_args(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else Term(self.op, args, name=self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        value, declared = self.value if self.op == "num" else None, self.type if self.op == "var" else None
        return Term, (self.op, self.args, value, self.name, declared)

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
_NAMED = ("var", "defined")


def _result_of(operator: Operator, args: tuple[Term, ...]) -> Type:
    wanted = operator.argument_types
    if len(args) != len(wanted):
        if operator.further is None or len(args) < len(wanted):
            raise IllTyped(f"'{operator.name}' cannot take {len(args)} arguments")
        wanted += (operator.further,) * (len(args) - len(wanted))
    if operator.bodies and wanted[0] not in (ANY, args[0].type):
        raise Mismatch(0, args[0].type, wanted[0])
    binds_outcome = operator.name in OUTCOME_BINDERS
    for position in range(bool(operator.bodies), len(args)):
        found, want = args[position].type, wanted[position]
        if found is not want and (
            not want.accepts(found) or binds_outcome and found.is_random > want.is_random
        ):
            raise Mismatch(position, found, want)
    result = operator.result if isinstance(operator.result, Type) else operator.result(*args)
    return random_of(result) if not binds_outcome and any(arg.is_random for arg in args) else result


def _type_of_form(term: Term, declared: Type | None) -> Type:
    match term.op, term.args:
        case "var", () if declared:
            return declared
        case "num", ():
            return INT if term.value.denominator == 1 else REAL
        case "defined", (expansion, *_) if not any(arg.parameters for arg in term.args):
            return expansion.type
        case "lambda", (_, *_, body) if not body.parameters:
            return function_type(tuple(variable.type for variable in term.args[:-1]), body.type)
        case "call", (function, *arguments) if function.op == "var" and function.parameters:
            if len(arguments) != len(function.parameters):
                raise IllTyped(f"'{function.name}' cannot take {len(arguments)} arguments")
            for position, (argument, wanted) in enumerate(
                zip(arguments, function.parameters, strict=True), 1
            ):
                # A family has a value at any real, since an index may be whole without looking so.
                if not (REAL if wanted is INT else wanted).accepts(argument.type):
                    raise Mismatch(position, argument.type, wanted)
            result = function.type.result
            return random_of(result) if any(argument.is_random for argument in arguments) else result
    raise IllTyped(f"'{term.op}' is no operator, or cannot take these arguments")


def _free_under(bound: tuple[Term, ...], inside: tuple[Term, ...]) -> frozenset[Term]:
    if len(set(bound)) < len(bound) or any(v.op != "var" or v.parameters or v.is_random for v in bound):
        raise IllTyped("only distinct variables can be bound, and neither functions nor random ones")
    free = _NOTHING.union(*[part.free for part in inside]).difference(bound)
    if any(variable.type.free and not variable.type.free.isdisjoint(bound) for variable in (*free, *bound)):
        raise IllTyped("a variable cannot be bound while the type of another mentions it")
    return free.union(*[variable.type.free for variable in bound])


def num(value: int | Fraction) -> Term:
    return Term("num", value=Fraction(value))


def fraction_text(value: Fraction | int) -> str:
    """As `str` writes it, but Decimal writes integers of any length."""
    top, bottom = (str(Decimal(part)) for part in value.as_integer_ratio())
    return top if bottom == "1" else f"{top}/{bottom}"


def var(name: str, type: Type = REAL) -> Term:
    return Term("var", name=name, type=type)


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
    return sorted(_NOTHING.union(*[term.free for term in terms]), key=lambda v: (v.name, repr(v.type)))


declare(
    Operator("and", (), FORMULA, further=FORMULA),
    Operator("or", (), FORMULA, further=FORMULA),
    Operator("oo", (), REAL, is_primitive=False),  # only ever the end of a range
)
TRUE, FALSE, INFINITY = app("and"), app("or"), app("oo")
ZERO, ONE = num(0), num(1)
