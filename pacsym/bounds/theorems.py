"""The columns of a user's own theorem: the size that it asks for, or the value of its bound."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import partial

from pacsym.bounds.cells import Cell, threshold_cell, unsettled_cell, value_cell
from pacsym.bounds.claims import with_own_values
from pacsym.bounds.sides import Line, asserted, lines_of, upward
from pacsym.bounds.table import Job, Series, Setting, Source
from pacsym.constants.posing.query import Query, at
from pacsym.constants.posing.reading import spelt_out
from pacsym.constants.slack import is_plain
from pacsym.errors import InputError
from pacsym.language.document import Block, as_lemma
from pacsym.notation.text import to_text
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of, conjuncts, eq, le
from pacsym.terms.term import Term, app, free_variables, var
from pacsym.terms.types import INT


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


def has_a_bound(block: Block) -> bool:
    return bool(_Theorem(block.name, block, ()).lines)


class _Theorem:
    def __init__(self, name: str, block: Block, given: Collection[str]) -> None:
        self.name, self.place, self.given = name, block.place, given
        stated = [statement.reading for statement in block.given if statement.reading]
        claims = stated or list(filter(None, [as_lemma(block)]))
        conclusions = [found for claim in claims for found in asserted(claim.goal)]
        assumed = [formula for claim in claims for formula in claim.assumptions]
        assumed += [
            premise.formula for step in block.steps if step.setting for premise in step.setting.granted
        ]
        assumed += [condition for _, conditions in conclusions for condition in conditions]
        self.assumptions = [
            *dict.fromkeys(upward(p) for whole in assumed for p in conjuncts(whole) if p.free)
        ]
        self.floors = [
            a for a in self.assumptions if a.op in ("<", "<=") and is_plain(a) and a.args[1].op == "var"
        ]
        self.sizes = [floor for floor in self.floors if floor.args[0].free and floor.args[0].args]
        thresholds = [v for size in self.sizes for v in size.args[0].free]
        thresholds += [v for link, _ in conclusions for v in link.free if v.name in given]
        self.sides = _merged(line for link, _ in conclusions for line in lines_of(link, thresholds))
        links = [
            link for step in block.steps if step.chain and step.formula for link, _ in asserted(step.formula)
        ]
        inner = _merged(line for link in links for line in lines_of(link, thresholds))
        self.lines = [
            *self.sides,
            *(line for line in inner if line.term not in [side.term for side in self.sides]),
        ]

    def size(self) -> tuple[str, tuple[Series, ...]] | None:
        """If it assumes that a variable with no value is at least some formula."""
        if (m := next((size.args[1] for size in self.sizes if self._unset(size.args[1])), None)) is None:
            return None
        floors = [floor for floor in self.floors if floor.args[1] is m]
        lows, enough = [floor.args[0] for floor in floors], all_of(floors)
        for low in lows:
            self._require_values(low, *[m] * m.is_integer)
        if m.is_integer:
            job = self._least_job(enough, m, floors)
        else:
            job = self._value_job(app("max", *lows) if lows[1:] else lows[0], is_upper=True)
        meaning = (
            f"least {m.name} that meets the assumptions, such as {_text(enough)}{self._untested(enough, m)}"
        )
        column = Series(self.name, enough, meaning, job, m.name, self.name)
        return f"the {m.name} that is enough", (column,)

    def values(self) -> tuple[str, tuple[Series, ...]]:
        lines = self._bounds()
        self._require_values(lines[0].term)
        columns = []
        for label, (term, is_upper, _) in zip(self._labels(lines), lines, strict=True):
            meaning = f"{_text(term)}, rounded {'up' if is_upper else 'down'}{self._untested(term)}"
            columns.append(Series(label, term, meaning, self._value_job(term, is_upper), theorem=self.name))
        return "the bound", tuple(columns)

    def for_target(self, target: Term) -> tuple[str, tuple[Series, ...]]:
        lines = self._bounds(but_for=1)
        lines = [line for line in lines if not line.is_bounded] or lines
        if len(unset := self._unset(*(line.term for line in lines))) != 1:
            cause = f"--target needs just one variable of {_text(lines[0].term)} to be left with no value"
            raise InputError(
                cause, self.place, f"left with none: {', '.join(v.name for v in unset) or 'none'}"
            )
        columns, (m,) = [], unset
        for label, (term, is_upper, _) in zip(self._labels(lines), lines, strict=True):
            met = le(term, target) if is_upper else le(target, term)
            meaning = (
                f"least integer {m.name} within the assumptions with {_text(met)}{self._untested(term, m)}"
            )
            columns.append(Series(label, met, meaning, self._least_job(met, m), m.name, self.name))
        return f"the least {m.name} for a bound of {_text(target)}", tuple(columns)

    def _bounds(self, but_for: int = 0) -> list[Line]:
        """The sides that lack just so many values; or the last such line of a chain; or the nearest to it."""
        if not self.lines:
            raise InputError(f"{self.name} has no side that is a formula in numbers", self.place)
        fitting = [line for line in self.lines if len(self._unset(line.term)) == but_for]
        nearest = min(self.sides or self.lines, key=lambda line: len(self._unset(line.term)))
        return [line for line in self.sides if line in fitting] or fitting[-1:] or [nearest]

    def _untested(self, term: Term, *unknown: Term) -> str:
        """The assumptions that tie its variables to others that have no value."""
        tied = (a for a in self.assumptions if is_plain(a) and not a.free.isdisjoint(term.free))
        loose = [a for a in tied if not set(self._unset(a)) <= set(unknown)]
        return f"; not tested: {', '.join(map(_text, loose))}" * bool(loose)

    def _labels(self, lines: list[Line]) -> list[str]:
        return [f"bound {number + 1}" for number in range(len(lines))] if lines[1:] else [self.name]

    def _unset(self, *terms: Term) -> list[Term]:
        return [variable for variable in free_variables(*terms) if variable.name not in self.given]

    def _require_values(self, term: Term, *unknown: Term) -> None:
        if missing := [variable.name for variable in self._unset(term) if variable not in unknown]:
            hint = f"{self.name} has {_text(term)}; add --set {missing[0]}=1, or --sweep"
            raise InputError(f"there is no value for {', '.join(missing)}", hint=hint)

    def _placed(self, goal: Term, setting: Setting, *unknown: Term, but: Collection[Term] = ()) -> Claim:
        """Refuses values that are outside the assumptions. Those on other variables are left out."""
        kept = (a for a in self.assumptions if is_plain(a) and a not in but)
        settled = tuple(a for a in kept if set(self._unset(a)) <= set(unknown))
        try:
            return with_own_values(Claim(settled, goal), setting)
        except InputError as error:
            raise InputError(f"in theorem {self.name}, {error.cause}", hint=error.hint) from None

    def _least_job(self, goal: Term, m: Term, but: Collection[Term] = ()) -> Job:
        def job(setting: Setting) -> Callable[..., Cell]:
            whole = var(m.name, INT)  # notes seldom say that a sample size is an integer
            query = Query(at(self._placed(goal, setting, m, but=but), {m: whole}), whole)
            return partial(threshold_cell, query, True)

        return job

    def _value_job(self, term: Term, is_upper: bool) -> Job:
        def job(setting: Setting) -> Callable[..., Cell]:
            placed = self._placed(eq(term, term), setting)
            return (
                unsettled_cell if placed.assumptions else partial(value_cell, placed.goal.args[0], is_upper)
            )

        return job


def _merged(lines: Iterable[Line]) -> list[Line]:
    """The middle of a chain is an upper bound on what comes before it."""
    merged: dict[Term, Line] = {}
    for line in lines:
        merged[line.term] = max(merged.get(line.term, line), line, key=lambda other: other.is_upper)
    return list(merged.values())


def _text(term: Term) -> str:
    return to_text(spelt_out(term))
