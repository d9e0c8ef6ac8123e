"""Makes terms of a display and of the facts around it. They are read together, so their letters agree."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.letters import FAMILY, letter_of, letters_in
from pacsym.notes.context.shapes import Quantifier
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.formulas import angles
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.binders import sums_from_zero
from pacsym.notes.formulas.directives import DirectiveLine, DirectiveReader
from pacsym.notes.formulas.expressions import Parser
from pacsym.notes.formulas.scope import KnownSymbols, SymbolScope, Usage
from pacsym.notes.formulas.vectors import may_be_vector
from pacsym.notes.sources.vocabulary import ANGULAR
from pacsym.notes.steps.fingerprints import Fingerprint
from pacsym.notes.steps.hypotheses import HypothesisReader
from pacsym.notes.steps.past_readings import PAST_READINGS, PastReading
from pacsym.notes.steps.relations import ChainReader, ReadRelation, attempt
from pacsym.notes.syntax.memberships import mark_conjugated
from pacsym.notes.syntax.nodes import NATURAL, Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import has
from pacsym.notes.syntax.symbols import fuse_words, is_entry, keys_in, mark_vectors, stem_of
from pacsym.terms.term import Term

_MAX_READINGS = 8
_CAPITAL = re.compile(r"(\\[a-z]+\{)*\\?[A-Z]")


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
    mark_vectors(formulas, declared)
    mark_conjugated(sides, declared)
    known = _known_of(around, abbreviations)
    if any(node.sign in ANGULAR for nodes in formulas for node in walk(nodes)):
        undescribed = set().union(*map(letters_in, formulas)) - declared - known.integers
        why = around.angles_in_doubt or angles.doubt_in(formulas, undescribed)
        known = replace(known, angles_in_doubt=why)
    _mark_declared([*formulas, *(copies[fact].nodes for fact in optional)], around, known, declared)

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
    for _ in range(_MAX_READINGS):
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
        usage = scope.next_usage()
        if usage == scope.usage:
            # These are read last, and so cannot change what a letter is taken to be.
            found.facts |= {fact: attempt(scope, partial(facts.read, copies[fact])).term for fact in optional}
            PAST_READINGS.keep(inputs, PastReading.of(found, inputs))
            return found
    why = "cannot tell which of its letters are numbers, functions or random variables; declare them"
    unread = [replace(r, step=replace(r.step, formula=None, unread=why)) for r in found.relations]
    return replace(found, relations=unread)


def _keys(letters: Iterable[str]) -> frozenset[str]:
    return frozenset(letter.replace(FAMILY, "_{#1}") for letter in letters)


def _known_of(around: Surroundings, abbreviations: Sequence[Abbreviation]) -> KnownSymbols:
    """What the text says of the letters, for the formula reader."""
    sorts = around.letters_by_sort()
    integers = (sorts["int"] | sorts["count"]) - sorts["random"] - sorts["function"]
    described = {letter for fact in around.types for letter in fact.subjects}
    described |= {letter_of(n) for fact in around.granted for n in names_in(fact.nodes)}
    by_stem: defaultdict[str, list[Abbreviation]] = defaultdict(list)
    for abbreviation in abbreviations:
        by_stem[stem_of(abbreviation.head[0])].append(abbreviation)
    return KnownSymbols(
        integers=_keys(integers),
        numbers=_keys(integers | sorts["real"] | sorts["number"] | sorts["random"]),
        constants=_keys(sorts["real"] - sorts["random"]),
        random=_keys(sorts["random"]),
        described=_keys(sorts["described"] - sorts["real"] - integers),
        functions=_keys(sorts["function"]),
        families=_keys(letter for letter in described if letter.endswith(FAMILY)),
        iterates=_keys(sorts["iterate"]),
        variables=_keys(around.arbitrary | set().union(*sorts.values())),
        equated=[_keys(f.letters) for f in around.granted if not f.meaning and has(f.nodes, ("=",))],
        vague=_keys(letter for fact in around.doubts for letter in fact.subjects) | _keys(sorts["named"]),
        abbreviations=by_stem,
        logarithm=around.logarithm,
    )


def _mark_declared(
    formulas: Iterable[Nodes], around: Surroundings, known: KnownSymbols, numbers: set[str]
) -> None:
    """Flag the letters that are not numbers, so that nothing is proved by reordering them."""
    sorts = around.letters_by_sort()
    entries = sorts["family"] - sorts["vector"] - sorts["matrix"]  # those of `x = (x_1, \\dots, x_n)`

    def is_among(node: Node, letters: set[str]) -> bool:
        if not letters:
            return False
        letter, stem = letter_of(node), stem_of(node)
        is_member = node.sub is not None and stem in letters and letter not in entries and not is_entry(node)
        is_numbered = stem + FAMILY in letters and spell(node.sub or []).isdigit()
        return letter not in numbers and (letter in letters or is_member or is_numbered)

    names = [node for nodes in formulas for node in names_in(nodes)]
    definitions = [d for found in known.abbreviations.values() for d in found if len(d.head) == 1]
    scope = SymbolScope(known.usage, known=known)
    while True:
        for node in names:
            node.matrix |= is_among(node, sorts["matrix"])
            node.vector |= node.matrix or is_among(node, sorts["vector"])
            node.unordered |= is_among(node, sorts["unordered"])
        heads = {letter_of(d.head[0]) for d in definitions if may_be_vector(d.body, scope)}
        if heads <= sorts["vector"]:
            return
        sorts["vector"] |= heads
        sorts["matrix"] |= {head for head in heads if _CAPITAL.match(head)}
