"""The record that says all that an operator means. Those of `pacsym.theories` make up the signature."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pacsym.terms.types import IllTyped, Type

if TYPE_CHECKING:
    from pacsym.terms.term import Term

Conditions = Callable[..., "Sequence[Term]"]


@dataclass(frozen=True)
class Evaluation:
    """How `pacsym.numeric` works out a function of numbers. Each way takes one operand for each argument."""

    value: Callable[..., Any]  # of rationals or Arb balls. It raises NoValue outside the domain
    interval: Callable[..., Any] | None = None  # of intervals. It raises Undecided unless inside the domain
    holomorphic: Callable[..., Any] | None = None  # of complex balls. Not finite unless holomorphic there
    complement: Callable[..., Any] | None = None  # the value of 1 - f(x), without the cancellation
    bound: int | None = None  # on the absolute value, for a function that has a value everywhere
    approximate: str = ""  # the NumPy function that sampling may use, if its slope is at most 1


@dataclass(frozen=True, eq=False)
class Operator:
    """Each callable takes the arguments of a term, in order.

    Parameters of function type come first, and make a binder. So the parameters `int -> real, real, real`
    of `sum` give it the arguments `i, body, low, high`. One of random type makes it bind the outcome, as
    `E` does. Any other operator is random where an argument is. A callable `result` checks the arguments
    whose type is `any`, and raises Mismatch.
    """

    name: str
    parameters: tuple[Type, ...]
    result: Type | Callable[..., Type]
    further: Type | None = None  # the type of any number of further arguments
    # What it stands for, given core arguments, or None where it stands for itself. See `core.define`.
    unfold: Callable[..., Term | None] | None = None
    is_primitive: bool = True  # False if it always unfolds, and so has no place in a proof
    # What a primitive one is equal to, in earlier operators. It keeps its name until a proof asks for that.
    definition: Callable[..., Term] | None = None
    domain: Conditions = lambda *_: ()  # where it has a value, if its arguments have
    granted: Conditions = lambda *_: ()  # what writing it takes for granted
    # Of a binder: `visits(term, x, *needs)` says that these formulas in x hold wherever it reads its body.
    visits: Callable[..., Term] | None = None
    # `derivative(d, *args)`, where `d` differentiates a subterm. It is continuous where `continuous` holds,
    # and has that derivative where `differentiable` holds too.
    derivative: Callable[..., Term] | None = None
    continuous: Conditions = lambda *_: ()
    differentiable: Conditions = lambda *_: ()
    evaluation: Evaluation | None = None

    @cached_property
    def bodies(self) -> int:
        """How many arguments lie in the scope of its variable."""
        return sum(bool(parameter.parameters) for parameter in self.parameters)

    @cached_property
    def argument_types(self) -> tuple[Type, ...]:
        variable = self.parameters[0].parameters if self.bodies else ()
        return (*variable, *[parameter.result for parameter in self.parameters])


OPERATORS: dict[str, Operator] = {}
BINDERS: set[str] = set()
OUTCOME_BINDERS: set[str] = set()  # These speak of all outcomes, so they bind each random variable in them.
_FORMS = ("num", "var", "call", "lambda", "type", "defined")  # terms that apply no operator


def declare(*operators: Operator) -> None:
    """Add to the signature. An operator is never declared again, so no term changes its meaning."""
    for operator in operators:
        if operator.name in OPERATORS or operator.name in _FORMS:
            raise IllTyped(f"the operator '{operator.name}' is declared already")
        OPERATORS[operator.name] = operator
        if operator.bodies:
            BINDERS.add(operator.name)
        if any(parameter.is_random for parameter in operator.parameters):
            OUTCOME_BINDERS.add(operator.name)


def evaluation_of(op: str) -> Evaluation | None:
    return OPERATORS[op].evaluation if op in OPERATORS else None


def has_definition(term: Term) -> bool:
    return term.op in OPERATORS and OPERATORS[term.op].definition is not None
