"""Makes terms of a display and of the facts around it. They are read together, so their letters agree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.letters import letters_in
from pacsym.notes.context.shapes import Quantifier
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.formulas import angles
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.binders import sums_from_zero
from pacsym.notes.formulas.directives import DirectiveLine, DirectiveReader
from pacsym.notes.formulas.expressions import Parser
from pacsym.notes.formulas.scope import SymbolScope, Usage
from pacsym.notes.sources.vocabulary import ANGULAR
from pacsym.notes.steps.fingerprints import Fingerprint
from pacsym.notes.steps.hypotheses import HypothesisReader
from pacsym.notes.steps.known_symbols import known_symbols, mark_foreign
from pacsym.notes.steps.past_readings import PAST_READINGS, PastReading
from pacsym.notes.steps.relations import ChainReader, ReadRelation, attempt
from pacsym.notes.syntax.memberships import mark_conjugated
from pacsym.notes.syntax.nodes import NATURAL, Node, walk
from pacsym.notes.syntax.symbols import fuse_words, keys_in
from pacsym.terms.term import Term

_MAX_READINGS = 8
_FREE_READINGS = 4  # after these, two readings may be calling for each other


@dataclass
class DisplayTerms:
    scope: SymbolScope
    annotations: DirectiveReader
    relations: list[ReadRelation]
    facts: dict[Fact, Term | None] = field(default_factory=dict)
    choices: Sequence[Term | None] = ()  # the value of each chosen letter

    @property
    def formulas(self) -> list[Term]:
        return [relation.step.formula for relation in self.relations if relation.step.formula]

    def formula_of(self, fact: Fact) -> Term | None:
        return self.facts.get(fact)


def _own_copy(fact: Fact) -> Fact:
    """Reading marks the nodes, so each reading of a fact has its own."""
    quantifiers = tuple(Quantifier(q.letter, [node.copy() for node in q.guard]) for q in fact.quantifiers)
    nodes, head = [*map(Node.copy, fact.nodes)], [*map(Node.copy, fact.head)]
    return replace(fact, nodes=nodes, head=head, quantifiers=quantifiers)


def read_terms(
    chains: Sequence[Chain],
    roles: Mapping[Link, str],
    lines: Sequence[DirectiveLine],
    around: Surroundings,
    french: bool,
    choices: Sequence[Fact] = (),
) -> DisplayTerms:
    inputs = Fingerprint(chains, roles, lines, around, french, choices)  # before any node is marked
    sides = [side for chain in chains for side in chain.sides]
    optional = [fact for fact in (*around.asserted, *around.presumed) if fact.nodes]
    copies = {fact: _own_copy(fact) for fact in (*around.definitions, *around.granted, *optional)}
    granted = [list(copies[fact].nodes) for fact in (*around.definitions, *around.granted)]
    annotated = [nodes for line in lines for nodes in line.formulas]
    formulas = [*sides, *annotated, *granted]
    declared = {key for line in lines for key in line.declared_keys}
    letters = {x for fact in (*around.types, *around.granted) for x in fact.subjects if len(x) == 1}
    apart = letters | keys_in([node for side in sides for node in side])
    for fact, nodes in zip((*around.definitions, *around.granted), granted, strict=True):
        fuse_words([nodes], apart)
        if nodes != copies[fact].nodes:
            copies[fact] = replace(copies[fact], nodes=nodes)
    defining = [copies[fact] for fact in around.definitions]
    abbreviations = [Abbreviation(fact.head, fact.nodes, position) for position, fact in enumerate(defining)]
    fuse_words(annotated, letters.union(*[line.names for line in lines]))
    mark_conjugated(sides, declared)
    known = known_symbols(around, abbreviations, formulas)
    if any(node.sign in ANGULAR for nodes in formulas for node in walk(nodes)):
        undescribed = set().union(*map(letters_in, formulas)) - declared - known.integers
        why = around.angles_in_doubt or angles.doubt_in(formulas, undescribed)
        known = replace(known, angles_in_doubt=why)
    mark_foreign([*formulas, *(copies[fact].nodes for fact in optional)], around, known, declared)

    writes_ln = any(node.detail == NATURAL for side in sides for node in walk(side))
    written = set().union(*map(keys_in, sides)) if lines else set()
    from_zero = sums_from_zero(sides)

    def start(usage: Usage) -> DisplayTerms:
        scope = SymbolScope(usage, {}, french, from_zero, writes_ln, known=known)
        found = DisplayTerms(scope, DirectiveReader(scope, written), [])
        found.annotations.read(lines)
        return found

    if past := PAST_READINGS.find(inputs):
        found = start(past.usage)
        found.scope.log, found.relations = list(past.log), past.relations_in(inputs)
        found.facts, found.choices = past.facts_in(inputs), past.choices
        return found

    usage = known.usage
    for count in range(_MAX_READINGS):
        found = start(usage)
        scope = found.scope
        reader = ChainReader(scope, roles, found.relations)
        for number, chain in enumerate(chains, 1):
            reader.add_chain(chain, number)
        facts = HypothesisReader(scope, around, [*sides, *(a.body for a in abbreviations)])
        for fact in around.granted:
            if fact.kind is not Kind.SAME_LAW:
                found.facts[fact] = attempt(scope, partial(facts.read, copies[fact])).term
        found.choices = [attempt(scope, Parser(copies[fact].head, scope).sum).term for fact in choices]
        usage = scope.next_usage() if count < _FREE_READINGS else scope.next_usage().widened(usage)
        if usage == scope.usage:
            # These are read last, and so cannot change what a letter is taken to be.
            found.facts |= {fact: attempt(scope, partial(facts.read, copies[fact])).term for fact in optional}
            PAST_READINGS.keep(inputs, PastReading.of(found, inputs))
            return found
    why = "cannot tell which of its letters are numbers, functions or random variables; declare them"
    unread = [replace(r, step=replace(r.step, formula=None, unread=why)) for r in found.relations]
    return replace(found, relations=unread)
