"""Makes terms of a display and of the facts around it. They are read together, so their letters agree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.letters import copied, letters_in
from pacsym.notes.context.shapes import Quantifier
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.formulas import angles
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.binders import sums_from_zero
from pacsym.notes.formulas.directives import DirectiveLine, DirectiveReader
from pacsym.notes.formulas.expressions import Parser
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources.vocabulary import ANGULAR
from pacsym.notes.steps.declarations import known_of, mark_declared
from pacsym.notes.steps.hypotheses import HypothesisReader
from pacsym.notes.steps.relations import ChainReader, ReadRelation, TermReading, attempt
from pacsym.notes.syntax.memberships import mark_conjugated
from pacsym.notes.syntax.nodes import NATURAL, walk
from pacsym.notes.syntax.symbols import fuse_words, keys_in, mark_vectors
from pacsym.terms.term import Term

_MAX_READINGS = 8


@dataclass
class DisplayTerms:
    scope: SymbolScope
    annotations: DirectiveReader
    relations: list[ReadRelation]
    facts: dict[Fact, TermReading] = field(default_factory=dict)
    choices: dict[Fact, TermReading] = field(default_factory=dict)  # the value of each chosen letter

    @property
    def formulas(self) -> list[Term]:
        return [relation.step.formula for relation in self.relations if relation.step.formula]

    def formula_of(self, fact: Fact) -> Term | None:
        return self.facts[fact].term if fact in self.facts else None


def _own_copy(fact: Fact) -> Fact:
    quantifiers = tuple(Quantifier(q.letter, copied(q.guard)) for q in fact.quantifiers)
    return replace(fact, nodes=copied(fact.nodes), head=copied(fact.head), quantifiers=quantifiers)


def read_terms(
    chains: Sequence[Chain],
    roles: Mapping[Link, str],
    lines: Sequence[DirectiveLine],
    around: Surroundings,
    french: bool,
    choices: Sequence[Fact] = (),
) -> DisplayTerms:
    sides = [side for chain in chains for side in chain.sides]
    optional = [fact for fact in (*around.asserted, *around.presumed) if fact.nodes]
    copies = {fact: _own_copy(fact) for fact in (*around.definitions, *around.granted, *optional)}
    granted = [list(copies[fact].nodes) for fact in (*around.definitions, *around.granted)]
    annotated = [nodes for line in lines for nodes in line.formulas]
    formulas = [*sides, *annotated, *granted]
    declared = {key for line in lines for key in line.declared_keys}
    letters = {
        letter for fact in (*around.types, *around.granted) for letter in fact.subjects if len(letter) == 1
    }
    for fact, nodes in zip((*around.definitions, *around.granted), granted, strict=True):
        fuse_words([nodes], letters | keys_in([node for side in sides for node in side]))
        copies[fact] = replace(copies[fact], nodes=nodes)
    abbreviations = [Abbreviation(copies[fact].head, copies[fact].nodes, fact) for fact in around.definitions]
    fuse_words(annotated, letters.union(*[line.names for line in lines]))
    mark_vectors(formulas, declared)
    mark_conjugated(sides, declared)
    known = known_of(around, abbreviations)
    if any(node.sign in ANGULAR for nodes in formulas for node in walk(nodes)):
        undescribed = set().union(*map(letters_in, formulas)) - declared - known.integers
        known = replace(
            known, angles_in_doubt=around.angles_in_doubt or angles.doubt_in(formulas, undescribed)
        )
    mark_declared([*formulas, *(copies[fact].nodes for fact in optional)], around, known, declared)

    writes_ln = any(node.detail == NATURAL for side in sides for node in walk(side))
    written = set().union(*map(keys_in, sides)) if lines else set()
    from_zero, usage = sums_from_zero(sides), known.usage
    for _ in range(_MAX_READINGS):
        scope = SymbolScope(usage, {}, french, from_zero, writes_ln, known=known)
        found = DisplayTerms(scope, DirectiveReader(scope, written), [])
        found.annotations.read(lines)
        reader = ChainReader(scope, roles, found.relations)
        for number, chain in enumerate(chains, 1):
            reader.add_chain(chain, number)
        facts = HypothesisReader(scope, around, [*sides, *(a.body for a in abbreviations)])
        for fact in around.granted:
            if fact.kind is not Kind.SAME_LAW:
                found.facts[fact] = attempt(scope, partial(facts.read, copies[fact]))
        for fact in choices:
            found.choices[fact] = attempt(scope, Parser(copies[fact].head, scope).sum)
        usage = scope.next_usage()
        if usage == scope.usage:
            # These are read last, and so cannot change what a letter is taken to be.
            found.facts |= {fact: attempt(scope, partial(facts.read, copies[fact])) for fact in optional}
            return found
    why = "cannot tell which of its letters are numbers, functions or random variables; declare them"
    unread = [replace(r, step=replace(r.step, formula=None, unread=why)) for r in found.relations]
    return replace(found, relations=unread)
