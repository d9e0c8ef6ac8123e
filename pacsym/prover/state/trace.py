"""What a search tried on which goals, and what each attempt cost."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pacsym.kernel import Proof
from pacsym.kernel.polynomials import TooLarge
from pacsym.prover.state.search_state import OutOfWork, SearchState, Stuck
from pacsym.prover.symbolic.algebra import tidy
from pacsym.terms.term import RELATIONS, Term

_MOST_SHOWN = 25
_LEAST_SHARE = 0.02  # A goal that was proved with less of the work is routine.
_MOST_OF_THE_WORK = 0.75
_FADING = 0.7  # An attempt counts for this much less than an equally costly one a level above it.


@dataclass(eq=False)
class Trace:
    """A tactic or a goal. The search returns to each at greater depths, and those visits are added up."""

    subject: str | Term
    assuming: tuple[Term, ...] = ()  # what a goal may use and the goal above it may not
    result: str = "stuck"
    work: float = 0
    parts: dict[object, Trace] = field(default_factory=dict)
    omitted: int = 0  # goals that were left out below it

    @property
    def is_tactic(self) -> bool:
        return isinstance(self.subject, str)

    def condensed(self) -> Iterator[Trace]:
        """Without tactics that did not apply or only ran others, and goals that were only restated."""
        parts = [inner for part in self.parts.values() for inner in part.condensed()]
        main = max(parts, key=lambda part: part.work, default=self)
        is_restated = main is not self and main.work >= _MOST_OF_THE_WORK * self.work
        if is_restated and main.result == self.result and not self.is_tactic and not main.is_tactic:
            yield replace(main, assuming=(*self.assuming, *main.assuming), work=self.work)
        elif self.is_tactic and any(part.is_tactic for part in parts):
            yield from parts
        elif not self.is_tactic or self.work or self.result == "proved":
            yield replace(self, parts=dict(enumerate(parts)))

    def pruned(self) -> Trace:
        """The costliest attempts that ended as the whole did, and the tactics that were tried beside them."""
        opened: set[Trace] = set()
        levels = {self: 0}
        while levels and len(opened) < _MOST_SHOWN:
            node = max(levels, key=lambda node: node.work * _FADING ** levels[node])
            level = levels.pop(node)
            opened.add(node)
            alike = (p for p in node.parts.values() if (p.result == "proved") == (self.result == "proved"))
            telling = (p for p in alike if p.result != "proved" or p.work >= _LEAST_SHARE * self.work)
            levels |= dict.fromkeys(telling, level + 1)
        return self._showing(opened)

    def _showing(self, opened: set[Trace]) -> Trace:
        parts = list(self.parts.values()) if self in opened else []
        shown = [part._showing(opened) for part in parts if part in opened or part.is_tactic]
        subject = _tidied(self.subject) if isinstance(self.subject, Term) else self.subject
        return replace(self, subject=subject, parts=dict(enumerate(shown)), omitted=len(parts) - len(shown))


def _tidied(goal: Term) -> Term:
    """The kernel's derivatives are not simplified, and nobody can read them."""
    if goal.op == "implies":
        return goal.with_args((goal.args[0], _tidied(goal.args[1])))
    with suppress(TooLarge):
        if goal.op in RELATIONS:
            return min(goal, goal.with_args(tuple(map(tidy, goal.args))), key=lambda form: form.size)
    return goal


class Tracer:
    def __init__(self, search: SearchState) -> None:
        self._current = Trace("search", work=search.work)
        self._search = search
        self._assumed: tuple[Proof, ...] | None = None

    def record(self, subject: str | Term, attempt: Callable[[], Proof], assumed: tuple[Proof, ...]) -> Proof:
        outer, before, work = self._current, self._assumed, self._search.work
        new: tuple[Term, ...] = ()
        if isinstance(subject, Term):
            new = tuple(fact.conclusion for fact in assumed if before is not None and fact not in before)
            self._assumed = assumed
        node = self._current = outer.parts.setdefault((subject, new), Trace(subject, new))
        try:
            proof = attempt()
            node.result = "proved"
            return proof
        except OutOfWork:
            node.result = "out of work"
            raise
        except Stuck as error:
            node.result = str(error) or "stuck"
            error.args = ()  # The reason is this goal's alone.
            raise
        finally:
            node.work += work - self._search.work
            self._current, self._assumed = outer, before

    def finish(self, proved: bool) -> Trace:
        parts = [inner for part in self._current.parts.values() for inner in part.condensed()]
        work = self._current.work - self._search.work
        result = "proved" if proved else "out of work" if self._search.work < 0 else "stuck"
        return Trace("search", (), result, work, dict(enumerate(parts))).pruned()
