"""From the chains of a display to the formulas of its relations."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any

from pacsym.language.document import Step
from pacsym.language.limits import MAX_DEPTH
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.displays.qualifiers import ASKED
from pacsym.notes.formulas import ranges
from pacsym.notes.formulas.expressions import Parser, read_number
from pacsym.notes.formulas.laws import is_law, proportional, variables_of
from pacsym.notes.formulas.linear_algebra import PAIR
from pacsym.notes.formulas.propositions import compared, joined_by, read_hypothesis
from pacsym.notes.formulas.ranges import is_optimiser, same_optimisers
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.phrases import display_words
from pacsym.notes.prose.tagging import names_other_sort
from pacsym.notes.sources import vocabulary
from pacsym.notes.steps.cases import exclude_one_another
from pacsym.notes.steps.roles import STATEMENT, STEP, written
from pacsym.notes.syntax.errors import Unreadable, is_unknown, unknown_command
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, spell, unbracketed, walk
from pacsym.notes.syntax.separators import has
from pacsym.notes.syntax.symbols import is_number_set
from pacsym.terms.logic import all_of, implies, le, lt
from pacsym.terms.term import TRUE, Term, app, num, subterms
from pacsym.terms.types import IllTyped

_DECIMAL = re.compile(r"(-?)(\d{0,30})(?:[.,] ?(\d{1,30}))?(?:(\\%)| \\(?:cdot|times) 10\^\{(-?\d{1,3})\})?")
_SLACK_OF_ROUNDED_INPUTS = Fraction(1, 50)


@dataclass(frozen=True)
class TermReading:
    """A side or a relation: its term or why it has none, and what its reading took."""

    term: Term | None
    why: str = ""
    notes: tuple[str, ...] = ()
    abbreviations: tuple[Any, ...] = ()  # as the scope logs them
    rounded: Term | None = None
    caveat: str = ""  # the term is enough for the relation, but may say more than it


@dataclass
class ReadRelation:
    """A step or a statement, before its setting is known."""

    step: Step
    link: Link
    nodes: Nodes
    conditions: Nodes = ()
    abbreviations: tuple[Any, ...] = ()
    rounded: Term | None = None
    beside: str = ""  # what is written beside it that may restrict its letters, and is not assumed
    reasons: tuple[Term, ...] = ()  # what a remark beside it says, which a counterexample must meet
    caveat: str = ""  # why its formula may say more than it does
    left: Nodes = ()
    inherits: Term | None = None  # its left side, if the link before has written that already
    arbitrary: tuple[Term, ...] = ()  # unknown functions that it speaks of in general
    misfits: bool = False  # its shapes clash, though the text gives them all


def attempt(scope: SymbolScope, reading: Callable[[], Term]) -> TermReading:
    mark = len(scope.log)
    try:
        term = reading()
        if term.depth > MAX_DEPTH:
            raise RecursionError
    except RecursionError:
        return TermReading(None, "the formula is too long or too deeply nested")
    except IllTyped as error:
        scope.take_back(mark)
        return TermReading(None, str(error))
    except Unreadable as error:
        scope.take_back(mark)
        return TermReading(None, f"{error.cause} (line {error.place.line}, column {error.place.column})")
    return TermReading(term, "", tuple(scope.found("note", mark)), tuple(scope.found("abbreviation", mark)))


def names_a_place(why: str) -> bool:
    """Whether the reason may be one from `attempt` that gives a line and a column."""
    return ", column " in why


def _both(term: Term | None, *parts: TermReading) -> TermReading:
    why = next((part.why for part in reversed(parts) if part.why), "")
    notes = tuple(note for part in parts for note in part.notes)
    return TermReading(term, why, notes, tuple(used for part in parts for used in part.abbreviations))


@dataclass
class ChainReader:
    scope: SymbolScope
    roles: Mapping[Link, str]
    relations: list[ReadRelation] = field(default_factory=list)

    def is_claimed(self, link: Link) -> bool:
        return self.roles.get(link, STEP) in (STEP, STATEMENT)

    def add_chain(self, chain: Chain, number: int) -> None:
        if not any(map(self.is_claimed, chain.links)):
            return
        if any(link.sign.text in vocabulary.ARROWS for link in chain.links):
            self.add_implications(chain, number)
            return
        if any(has(link.right, (r"\vee",)) for link in chain.links[:-1]):  # alternatives are one claim
            last, nodes = chain.links[-1], written(chain.first, chain.links)
            self.add(self.statement(chain, last.sign), chain, chain.links[0], last, nodes)
            return
        sides = chain.sides
        read: dict[int, TermReading] = {}
        if not chain.first:
            why = "the chain starts with a relation sign; its left side is not in this display"
            read[0] = TermReading(None, why)
        for position, link in enumerate(chain.links):
            if not self.is_claimed(link):
                continue
            left = sides[position]
            if relation := self.as_a_whole(left, link):
                self.add(relation, chain, link, link, written(left, [link]), number)
                self.relations[-1].left = left
                continue
            for at in (at for at in (position, position + 1) if at not in read):
                self.scope.orders = Counter()
                read[at] = attempt(self.scope, partial(read_number, sides[at], self.scope, link.sign))
                self.scope.orders = None
            relation = self.of_sides(chain, link, left, read[position], read[position + 1])
            self.add(relation, chain, link, link, written(left, [link]), number)
            goes_on = position and not chain.conditions and not chain.links[position - 1].conditions
            self.relations[-1].left = left
            self.relations[-1].inherits = read[position].term if goes_on else None

    def as_a_whole(self, left: Nodes, link: Link) -> TermReading | None:
        """A relation whose sides are not both values."""
        scope, sign, right = self.scope, link.sign, link.right
        parser = Parser([*left, sign, *right], scope)
        if (
            left
            and right
            and sign.is_bare
            and (sign.text == r"\sim" or (sign.text == r"\in" and _is_checkable_set(right)))
        ):
            found = attempt(scope, partial(parser.formula, sign))
            return replace(
                found, caveat="other parameters may give the same law" * (is_law(left) and is_law(right))
            )
        optimisers = [side for side in (left, right) if is_optimiser(side)]
        if sign.text != "=" or not optimisers or not left or not right:
            return None

        def optimality() -> Term | None:
            if optimisers[1:]:
                return same_optimisers(parser, left, right)
            point = parser.number(right if optimisers[0] is left else left, sign)
            return ranges.optimality(parser, point, optimisers[0], is_unique=True)

        found = attempt(scope, lambda: parser.attempt(optimality) or TRUE)
        return (
            replace(found, caveat="a tie, or another order of the values, may be meant")
            if found.term is not TRUE
            else None
        )

    def of_sides(
        self, chain: Chain, link: Link, before: Nodes, left: TermReading, right: TermReading
    ) -> TermReading:
        stems = variables_of(chain.first) if link.sign.text == r"\propto" else set()
        if stems and left.term and right.term:
            found = attempt(self.scope, partial(proportional, self.scope, left.term, right.term, stems))
            return replace(
                _both(found.term, found, left, right), caveat="it may be proportional in fewer letters"
            )
        relation = _relation(link, before, left, right)
        has_order = relation.term and not relation.term.free.isdisjoint(self.scope.found("order"))
        return (
            replace(relation, caveat="its orders of growth may make up the difference")
            if has_order
            else relation
        )

    def add_implications(self, chain: Chain, number: int) -> None:
        """In `A \\implies B \\implies C` each arrow is a step, and `A` is only a premise."""
        parts = [Chain(chain.first)]
        arrows = [link for link in chain.links if link.sign.text in vocabulary.ARROWS]
        for link in chain.links:
            if link in arrows:
                parts.append(Chain(link.right))
            else:
                parts[-1].links.append(link)
        if not chain.first and not parts[0].links:  # the premise is in the prose
            arrows, parts = arrows[1:], parts[1:]
            if not arrows and parts[0].links:
                self.add_chain(replace(chain, first=parts[0].first, links=parts[0].links), number)
        statements = [self.statement(part, chain.links[0].sign) for part in parts] if arrows else []
        for n, arrow in enumerate(arrows):
            left, right = statements[n : n + 2]
            formula = left.term and right.term and joined_by(arrow.sign, left.term, right.term)
            before, after = (written(part.first, part.links) for part in parts[n : n + 2])
            last = parts[n + 1].links[-1] if parts[n + 1].links else arrow
            self.add(_both(formula, right, left), chain, arrow, last, [*before, arrow.sign, *after])
            if left.term and right.term:
                shared = _heads(left.term) & _heads(right.term)
                self.relations[-1].arbitrary = tuple(head for head in shared if not head.name.startswith("⟦"))

    def statement(self, part: Chain, beside: Node) -> TermReading:
        for sign in (link.sign for link in part.links if link.sign.text in vocabulary.NOT_CHECKABLE):
            if sign.text not in (r"\in", r"\sim"):
                return _not_checkable(sign)
        nodes = written(part.first, part.links)
        return attempt(self.scope, lambda: Parser(nodes, self.scope).formula(beside))

    def add(
        self, read: TermReading, chain: Chain, link: Link, last: Link, nodes: Nodes, number: int = 0
    ) -> None:
        """`link` bears the relation's sign, and `last` what is written after it."""
        links = [last] if link is last else _links_of_implication(chain, link, last)
        why = chain.unread or next((other.unread for other in links if other.unread), read.why)
        formula, notes = None if why else read.term, list(read.notes)
        conditions, unread = [], []
        for condition in chain.conditions + last.conditions if formula else []:
            found = attempt(self.scope, Parser(condition, self.scope).hypothesis)
            conditions += [found.term] if found.term else []
            unread += [] if found.term else [f"${spell(condition)}$"]
            read, notes = (
                replace(read, abbreviations=read.abbreviations + found.abbreviations),
                [*notes, *found.notes],
            )
        notes += [f"the condition {condition} could not be read, and is not used" for condition in unread]
        notes += [f"the remark {remark} is neither checked nor assumed" for remark in last.remarks]
        notes += [f"'{comment}' is read as a comment" for comment in last.comments]
        written_conditions = [node for condition in chain.conditions + last.conditions for node in condition]
        if formula and (lost := _lost_command([*nodes, *written_conditions], [formula, *conditions])):
            formula, why = None, unknown_command(lost.text)
        if formula and names_other_sort(last.reason) and not display_words.starts("reason", last.reason):
            formula, why = None, f"after '{last.reason}', its letters may not be real constants"
        if formula and "base" in last.reason.split() and any(node.sign == r"\log" for node in walk(nodes)):
            formula, why = None, r"the words beside it give \log a base; write \ln or \log_2"
        if exclude_one_another(conditions):
            formula, why = None, "its conditions exclude one another; give each case its own formula"
        beside = ", ".join(unread)
        if chain.restricted or last.restricted:
            beside = ", ".join(f"${remark}$" for remark in last.remarks) or "the words beside it"
        elif chain.in_system and not beside:
            beside = "it is in a braced system, which may be one to solve"
        step = Step(
            "calc" if number else "show",
            formula and implies(all_of(conditions), formula),
            link.sign.token.place,
            chain=number,
            unread=why,
            notes=tuple(dict.fromkeys(notes)) if formula else (),
        )
        reasons, used = tuple(self.reasons(last) if formula else ()), read.abbreviations
        relation = ReadRelation(step, link, nodes, written_conditions, used, read.rounded, beside, reasons)
        relation.caveat = read.caveat or (PAIR if PAIR in notes else "")
        self.relations.append(relation)

    def reasons(self, link: Link) -> Iterator[Term]:
        """They are read apart, and so cannot change what a letter is taken to be."""
        for remark in link.remarks:
            nodes, mark = unbracketed(laid_out(remark, link.sign.token.place)), len(self.scope.log)
            nodes = [node for node in nodes if node.kind != "text"]
            found = attempt(self.scope, partial(read_hypothesis, Parser(nodes, self.scope), nodes, link.sign))
            del self.scope.log[mark:]
            yield from [found.term] if found.term else []


def _links_of_implication(chain: Chain, arrow: Link, last: Link) -> list[Link]:
    """A premise, or a side of an equivalence, is not claimed, and so may be only required."""
    unclaimed = chain.links if arrow.sign.text == r"\iff" else chain.links[: chain.links.index(arrow)]
    links = [last, *chain.links]
    return [link for link in links if link.unread != ASKED or link is arrow or link not in unclaimed]


def _is_checkable_set(nodes: Nodes) -> bool:
    """An interval, a list, a named set or an argmin."""
    return is_optimiser(nodes) or (len(nodes) == 1 and nodes[0].sup is None and not is_number_set(nodes[0]))


def _heads(formula: Term) -> set[Term]:
    return {part.args[0] for part in subterms(formula) if part.op == "call"}


def _lost_command(nodes: Nodes, terms: Sequence[Term]) -> Node | None:
    """An unknown command that is in the name of no quantity was passed over, and may have meant anything."""
    unknown = [node for node in walk(nodes) if is_unknown(node)]
    names = " ".join(part.name for part in subterms(*terms)) if unknown else ""
    return next((node for node in unknown if node.text not in names), None)


def _not_checkable(sign: Node) -> TermReading:
    return TermReading(None, f"{sign.text} {vocabulary.NOT_CHECKABLE[sign.text]}, which is not checkable")


def _relation(link: Link, before: Sequence[Node], left: TermReading, right: TermReading) -> TermReading:
    sign = link.sign
    decimal = _decimal_in(link.right) if left.term and right.term and not left.term.free else None
    is_precise = decimal and abs(decimal[0]) >= decimal[1] * (1 if decimal[2] else 10)
    if left.term and decimal and is_precise and sign.text in (r"\approx", r"\simeq"):
        value, unit, _ = decimal
        read = _both(_rounds_to(left.term, value, unit), left, right)
        return replace(read, rounded=_loosely(left.term, before, value, unit))
    if sign.text in vocabulary.NOT_CHECKABLE:
        return _not_checkable(sign)
    if left.term is None or right.term is None:
        return TermReading(None, right.why or left.why)
    if not sign.is_bare:
        return TermReading(None, f"cannot read the relation {spell([sign])}")
    read = _both(compared(sign, left.term, right.term), left, right)
    if decimal and decimal[2] and sign.text == "=":
        return replace(read, rounded=_loosely(left.term, before, *decimal[:2]))
    return read


def _decimal_in(nodes: Nodes) -> tuple[Fraction, Fraction, bool] | None:
    """Its value, the unit of its last digit, and whether it has digits after the point."""
    parts = _DECIMAL.fullmatch(spell(nodes).replace("{,}", ","))
    if not parts or not (parts[2] or parts[3]):
        return None
    sign, whole, decimals, percent, exponent = (part or "" for part in parts.groups())
    scale = Fraction(10) ** (-2 if percent else int(exponent or 0))
    last = -len(decimals) or len(whole) - len(whole.rstrip("0"))
    value = Fraction(f"{sign}{whole or 0}.{decimals or 0}")
    return value * scale, Fraction(10) ** last * scale, bool(decimals)


def _rounds_to(term: Term, value: Fraction, unit: Fraction) -> Term:
    """A decimal is taken to be rounded or cut short."""
    if value < 0:
        return app("and", lt(num(value - unit), term), le(term, num(value + unit / 2)))
    return app("and", le(num(value - unit / 2), term), lt(term, num(value + unit)))


def _loosely(term: Term, written: Nodes, value: Fraction, unit: Fraction) -> Term:
    """What the author may mean at the least. The other side may hold rounded numbers too."""
    is_rounded = any(node.kind == "number" and re.search(r"[.,]\}?\d\d", node.text) for node in walk(written))
    if not is_rounded and unit < 1:
        return _rounds_to(term, value, unit)
    slack = max(unit, abs(value) * _SLACK_OF_ROUNDED_INPUTS * is_rounded)
    return app("and", le(num(value - slack), term), le(term, num(value + slack)))
