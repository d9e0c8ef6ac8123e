"""Keeps the terms of the displays read lately, since an edit of a file leaves most of them as they were."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from pacsym.errors import Place
from pacsym.language.document import Step
from pacsym.notes.context.facts import Fact
from pacsym.notes.formulas.scope import Usage
from pacsym.notes.steps.fingerprints import Fingerprint
from pacsym.notes.steps.relations import ReadRelation, names_a_place
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.notes.steps.display_terms import DisplayTerms

MAX_KEPT = 200_000  # the lengths of the keys and logs, added up: about 25 MB, or 500 displays
_POSITIONAL = ("step", "link", "nodes", "conditions", "left")


class _Relation(NamedTuple):
    """It has positions in place of links and nodes, whose tokens would keep the old text alive."""

    step: Step
    link: int
    nodes: tuple[int, ...]
    conditions: tuple[int, ...]
    left: tuple[int, ...]
    others: tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class PastReading:
    usage: Usage
    log: tuple[tuple[str, Any], ...]
    relations: tuple[_Relation, ...]
    facts: tuple[tuple[int, Term | None], ...]
    choices: tuple[Term | None, ...]
    places: tuple[Place, ...]  # of all its nodes, if a message gives one; then it holds only there

    @classmethod
    def of(cls, found: DisplayTerms, inputs: Fingerprint) -> PastReading:
        at: dict[object, int] = {}
        for items in (inputs.nodes, inputs.links, inputs.facts):
            for position, item in enumerate(items):
                at.setdefault(item, position)  # a node of the display may come again, in a fact that it gives
        relations = []
        for read in found.relations:
            written = (read.nodes, read.conditions, read.left)
            nodes, conditions, left = (tuple([at[node] for node in part]) for part in written)
            others = tuple(field for field in vars(read).items() if field[0] not in _POSITIONAL)
            relations.append(_Relation(read.step, at[read.link], nodes, conditions, left, others))
        facts = tuple((at[fact], term) for fact, term in found.facts.items())
        places = inputs.places() if any(names_a_place(read.step.unread) for read in found.relations) else ()
        usage, log = found.scope.usage, tuple(found.scope.log)
        return cls(usage, log, tuple(relations), facts, tuple(found.choices), places)

    def relations_in(self, inputs: Fingerprint) -> list[ReadRelation]:
        relations = []
        for past in self.relations:
            link, written = inputs.links[past.link], (past.nodes, past.conditions, past.left)
            nodes, conditions, left = ([inputs.nodes[at] for at in part] for part in written)
            step = replace(past.step, place=link.sign.token.place)
            relations.append(ReadRelation(step, link, nodes, conditions, left=left, **dict(past.others)))
        return relations

    def facts_in(self, inputs: Fingerprint) -> dict[Fact, Term | None]:
        return {inputs.facts[at]: term for at, term in self.facts}


class PastReadings:
    """The oldest go first."""

    def __init__(self) -> None:
        self._readings: OrderedDict[tuple[Hashable, ...], PastReading] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._readings)

    def find(self, inputs: Fingerprint) -> PastReading | None:
        past = self._readings.get(inputs.key)
        return past if past and (not past.places or past.places == inputs.places()) else None

    def keep(self, inputs: Fingerprint, reading: PastReading) -> None:
        with self._lock:
            if moved := self._readings.pop(inputs.key, None):
                self._size -= len(inputs.key) + len(moved.log)
            self._readings[inputs.key] = reading
            self._size += len(inputs.key) + len(reading.log)
            while self._size > MAX_KEPT:
                key, oldest = self._readings.popitem(last=False)
                self._size -= len(key) + len(oldest.log)


PAST_READINGS = PastReadings()
