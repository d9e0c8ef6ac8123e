"""A chain of relations that is built one link at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from pacsym.api import display
from pacsym.api.answers import Answer, as_sympy
from pacsym.api.arguments import public
from pacsym.api.draft import Draft, Given
from pacsym.checker.settings import DEFAULT_TIMEOUT
from pacsym.checker.thread_lock import in_turn
from pacsym.checker.verdicts import StepResult, Verdict, worst
from pacsym.errors import InputError
from pacsym.language.elaborator import Elaborator
from pacsym.notation.coercions import as_number
from pacsym.notation.text import to_text
from pacsym.terms.logic import chain_summary
from pacsym.terms.shapes import is_matrix
from pacsym.terms.term import RELATIONS, Term

_OTHER_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}


def _link(sign: str, left: Term, right: Term) -> Term:
    if sign not in ("=", "!=") or not is_matrix(left) or not is_matrix(right):
        left, right = as_number(left), as_number(right)
    elaborator: Elaborator[None] = Elaborator(lambda _, cause, hint: InputError(cause, hint=hint))
    return elaborator.relation(sign, left, right, None)


class Derivation:
    """A `calc` that starts from an expression. It is checked when a verdict is asked for, or it is shown.

    The other arguments are those of `prove`. It is true in an `if` only when every step is proved.
    """

    @public
    def __init__(
        self,
        start: Given,
        assume: Iterable[Given] = (),
        *,
        let: Mapping[str, str] | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._draft = Draft.begin(start, assume, let, timeout)
        self._last = self._draft.quantity(start)
        self._results: tuple[StepResult, ...] = ()

    @public
    def step(self, relation: str, expression: Given, by: str = "") -> Derivation:
        """Add a link from the last expression, such as `step("<=", exp(x))`, and return this derivation."""
        sign = _OTHER_SPELLINGS.get(relation, relation)
        if sign not in RELATIONS:
            raise InputError(f"{relation!r} is not a relation sign", hint="write <=, <, =, !=, > or >=")
        draft = self._draft.copy()  # so that bad input changes nothing
        right = draft.quantity(expression)
        draft.add("calc", _link(sign, self._last, right), by)
        self._draft, self._last = draft, right
        return self

    @public
    def have(self, claim: Given, by: str = "") -> Derivation:
        """Add a fact that later steps may use once it is proved, and return this derivation."""
        draft = self._draft.copy()
        draft.add("have", draft.formula(claim), by)
        self._draft = draft
        return self

    @property
    def steps(self) -> tuple[Answer, ...]:
        return tuple(Answer(result, self._draft.symbols) for result in self._checked())

    @property
    def verdict(self) -> Verdict:
        """That of the worst step; `open` while there is none."""
        return worst(result.verdict for result in self._checked())

    @property
    def claim(self) -> Any:
        """What the chain says of its two ends, in SymPy. None unless it has links, all in one direction."""
        summary = chain_summary([step.formula for step in self._draft.steps if step.chain and step.formula])
        return summary and as_sympy(summary, self._draft.symbols)

    @in_turn()
    def _checked(self) -> tuple[StepResult, ...]:
        if len(self._results) != len(self._draft.steps):
            self._results = self._draft.check().steps
        return self._results

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.steps)) or f"no step yet from {to_text(self._last)}"

    def _repr_latex_(self) -> str:
        return display.derivation(self._draft.assumptions, self._checked(), self._last)
