"""The columns of a user's own theorem: the size that it asks for, or the value of its bound."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from pacsym.bounds.cells import Cell, threshold_cell, unsettled_cell, value_cell
from pacsym.bounds.claims import with_own_values
from pacsym.bounds.table import Series, Setting, Source
from pacsym.constants.posing.query import Query, at
from pacsym.constants.posing.reading import spelt_out
from pacsym.constants.slack import is_plain
from pacsym.errors import InputError
from pacsym.language.document import Block, as_lemma
from pacsym.notation.text import to_text
from pacsym.terms.claim import Claim
from pacsym.terms.logic import conjuncts, eq, le
from pacsym.terms.term import RELATIONS, Term, app, free_variables, subterms, var
from pacsym.terms.types import INT

_TRIVIAL = 3  # the size of 1 - delta
_FLIPPED = {">=": "<=", ">": "<"}


class Line(NamedTuple):
    term: Term
    is_upper: bool  # it bounds something from above, or is equal to it


def theorem_source(name: str, block: Block, given: Collection[str], target: Term | None = None) -> Source:
    """`given` are the names that have values. With a target, the least size at which the bound meets it."""
    theorem = _Theorem(name, block, given)
    if target is not None:
        quantity, columns = theorem.for_target(target)
    elif size := theorem.size():
        quantity, columns = size
    else:
        quantity, columns = theorem.values()
    parameters = [
        v.name for v in free_variables(*theorem.assumptions, *(line.term for line in theorem.lines))
    ]
    parameters += [v.name for v in free_variables(target)] if target else []
    return Source(name, quantity, columns, tuple(dict.fromkeys(parameters)))


class _Theorem:
    def __init__(self, name: str, block: Block, given: Collection[str]) -> None:
        self.name, self.place, self.given = name, block.place, given
        stated = [statement.reading for statement in block.given if statement.reading]
        claims = stated or list(filter(None, [as_lemma(block)]))
        premises = (p.formula for step in block.steps if step.setting for p in step.setting.granted)
        assumed = (*(formula for claim in claims for formula in claim.assumptions), *premises)
        self.assumptions = [_upward(part) for whole in assumed for part in conjuncts(whole) if part.free]
        self.sides = _sides([part for claim in claims for part in conjuncts(claim.goal)])
        links = [step.formula for step in block.steps if step.chain and step.formula]
        self.lines = [*self.sides, *_plain_lines(links)]

    def size(self) -> tuple[str, tuple[Series, ...]] | None:
        """If it assumes that a variable with no value is at least some formula."""
        floors = [a for a in self.assumptions if a.op in ("<", "<=") and is_plain(a) and a.args[1].op == "var"]
        sizes = (a for a in floors if self._unset(a.args[1]) and a.args[0].free and a.args[0].args)
        if (size := next(sizes, None)) is None:
            return None
        enough, m = size.args
        self._require_values(enough)
        first, *others = (_first_allowed(a) for a in floors if a.args[1] is m and not self._unset(a.args[0]))
        job = self._value_job(app("max", first, *others) if others else first, upward=True)
        meaning = f"{m.name} {'>=' if size.op == '<=' else '>'} {_text(enough)}"
        return f"the {m.name} that is enough", (Series(self.name, size, meaning, job, m.name, self.name),)

    def values(self) -> tuple[str, tuple[Series, ...]]:
        """Of the sides of its conclusion, or else of the last line of its chains that has a value."""
        known = [line for line in self.sides if not self._unset(line.term)]
        known = known or [line for line in self.lines if not self._unset(line.term)][-1:]
        if not known:
            self._require_values(self._bound().term)
        columns = []
        for number, (term, is_upper) in enumerate(known):
            label = (
                self.name
                if not known[1:]
                else ("left", "right")[number]
                if not known[2:]
                else f"line {number + 1}"
            )
            meaning = f"{_text(term)}, rounded {'up' if is_upper else 'down'}"
            columns.append(Series(label, term, meaning, self._value_job(term, is_upper), theorem=self.name))
        return "the bound", tuple(columns)

    def for_target(self, target: Term) -> tuple[str, tuple[Series, ...]]:
        bound = self._bound()
        match self._unset(bound.term):
            case [m]:
                relation = le(bound.term, target) if bound.is_upper else le(target, bound.term)
            case unset:
                names = ", ".join(variable.name for variable in unset) or "none"
                cause = f"--target needs just one variable of {_text(bound.term)} to be left with no value"
                raise InputError(cause, self.place, f"left with none: {names}")

        def job(setting: Setting) -> Callable[..., Cell]:
            whole = var(m.name, INT)  # notes seldom say that a sample size is an integer
            return partial(threshold_cell, Query(at(self._placed(relation, setting, m), {m: whole}), whole), True)

        meaning = f"least integer {m.name} within the assumptions with {_text(relation)}"
        column = Series(self.name, relation, meaning, job, m.name, self.name)
        return f"the least {m.name}", (column,)

    def _bound(self) -> Line:
        """The line that needs the fewest further values, and of those the last."""
        for lines in (self.sides, self.lines):
            if lines:
                return min(lines[::-1], key=lambda line: len(self._unset(line.term)))
        raise InputError(f"{self.name} has no side that is a formula in numbers", self.place)

    def _unset(self, term: Term) -> list[Term]:
        return [variable for variable in free_variables(term) if variable.name not in self.given]

    def _require_values(self, term: Term) -> None:
        if missing := [variable.name for variable in self._unset(term)]:
            hint = f"{self.name} gives {_text(term)}; add --set {missing[0]}=1, or --sweep"
            raise InputError(f"there is no value for {', '.join(missing)}", hint=hint)

    def _placed(self, goal: Term, setting: Setting, *unknown: Term) -> Claim:
        """Refuses values that are outside the assumptions. Those on other variables are left out."""
        settled = tuple(a for a in self.assumptions if is_plain(a) and set(self._unset(a)) <= set(unknown))
        try:
            return with_own_values(Claim(settled, goal), setting)
        except InputError as error:
            raise InputError(f"in theorem {self.name}, {error.cause}", hint=error.hint) from None

    def _value_job(self, term: Term, upward: bool) -> Callable[[Setting], Callable[..., Cell]]:
        def job(setting: Setting) -> Callable[..., Cell]:
            placed = self._placed(eq(term, term), setting)
            if placed.assumptions:
                return unsettled_cell
            return partial(value_cell, placed.goal.args[0], upward)

        return job


def _upward(relation: Term) -> Term:
    return app(_FLIPPED[relation.op], *relation.args[::-1]) if relation.op in _FLIPPED else relation


def _first_allowed(floor: Term) -> Term:
    """For `low <= m` or `low < m`."""
    low, m = floor.args
    if not m.is_integer:
        return low
    return app("ceil", low) if floor.op == "<=" else app("floor", low) + 1


def _sides(conclusions: list[Term]) -> list[Line]:
    """In Pr(error <= F) >= 1 - delta, the bound is F."""
    outer = _plain_lines(conclusions)
    if any(line.term.size > _TRIVIAL for line in outer):
        return outer
    inner = [part for part in subterms(*conclusions) if part.op in RELATIONS and part not in conclusions]
    free = set(free_variables(*conclusions))
    return [Line(term, True) for term, _ in _plain_lines(inner) if term.free <= free] or outer


def _plain_lines(relations: list[Term]) -> list[Line]:
    """A lone variable or number is no bound to tabulate."""
    links = [link for link in map(_upward, relations) if link.op in ("<", "<=", "=")]
    uppers = {link.args[1] for link in links} | {link.args[0] for link in links if link.op == "="}
    # What is below a number or a variable, such as delta, is still an upper bound on what it stands for.
    uppers |= {link.args[0] for link in links if is_plain(link.args[1])}
    parts = {side: _plain_part(side) for link in links for side in link.args}
    return [Line(part, side in uppers) for side, part in parts.items() if part and part.args and part.free]


def _plain_part(side: Term) -> Term | None:
    """Of R(h) + sqrt(log(2/delta)/m), the root."""
    if is_plain(side) or side.op != "+":
        return side if is_plain(side) else None
    left, right = map(_plain_part, side.args)
    return left + right if left and right else left or right


def _text(term: Term) -> str:
    return to_text(spelt_out(term))
