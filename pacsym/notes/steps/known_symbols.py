"""Gathers what the text around a display says of its symbols, for the formula reader."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from pacsym.notes.arrays.guesses import is_capital_name
from pacsym.notes.context.facts import Kind
from pacsym.notes.context.letters import FAMILY, Letters, is_symbol, letter_of
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.foreign import may_be_foreign
from pacsym.notes.formulas.scope import KnownSymbols, Sample, SymbolScope
from pacsym.notes.sources.vocabulary import SIGNS
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import has, split
from pacsym.notes.syntax.symbols import is_entry, stem_of
from pacsym.notes.syntax.transposes import shows_arrays


def _keys(letters: Iterable[str]) -> frozenset[str]:
    return frozenset(letter.replace(FAMILY, "_{#1}") for letter in letters)


def known_symbols(
    around: Surroundings, abbreviations: Sequence[Abbreviation], formulas: Sequence[Nodes]
) -> KnownSymbols:
    sorts = around.letters_by_sort()
    sizes = {
        size
        for fact in around.types
        if fact.sort in ("vector", "matrix")
        for size in fact.sizes
        if size.lstrip("\\").isalpha()
    }
    arrays = (sorts["vector"] | sorts["matrix"]) - sorts["foreign"] - sorts["operator"]
    integers = (sorts["int"] | sorts["count"] | sizes) - sorts["random"] - sorts["function"] - arrays
    described = {letter for fact in around.types for letter in fact.subjects}
    described |= {letter_of(n) for fact in around.granted for n in names_in(fact.nodes)}
    by_stem: defaultdict[str, list[Abbreviation]] = defaultdict(list)
    for abbreviation in abbreviations:
        by_stem[stem_of(abbreviation.head[0])].append(abbreviation)
    hypotheses = [fact for fact in around.granted if fact.kind is Kind.HYPOTHESIS]
    return KnownSymbols(
        integers=_keys(integers),
        numbers=_keys((integers | sorts["real"] | sorts["number"] | sorts["random"]) - arrays),
        constants=_keys((sorts["real"] | sorts["constant"]) - sorts["random"]),
        random=_keys(sorts["random"]),
        described=_keys(sorts["described"] - sorts["real"] - sorts["constant"] - integers),
        functions=_keys(sorts["function"]),
        families=_keys(letter for letter in described if letter.endswith(FAMILY)),
        iterates=_keys(sorts["iterate"]),
        variables=_keys(around.arbitrary | set().union(*sorts.values())),
        equated=[_keys(f.letters) for f in around.granted if not f.meaning and has(f.nodes, ("=",))],
        formulas=[(min(_keys([x])), _keys(others)) for x, others in _ties(around, sorts["described"])],
        vague=_keys(letter for fact in around.doubts for letter in fact.subjects) | _keys(sorts["named"]),
        abbreviations=by_stem,
        arrays=_keys(arrays),
        normed=_keys(_under_norms(formulas)),
        sets=_keys(sorts["set"]),
        arbitrary=_keys(around.arbitrary - sorts["named"]),
        restricted=_keys(
            x for fact in (*hypotheses, *around.presumed) for x in fact.subjects if fact.nodes[1:]
        ),
        members=dict(_memberships(around)),
        samples=dict(_samples(around)),
        has_arrays=bool(arrays) or shows_arrays(formulas),
        has_other_norms=around.has_other_norms,
        has_other_products=around.has_other_products,
        logarithm=around.logarithm,
    )


def _ties(around: Surroundings, described: set[str]) -> Iterator[tuple[str, Letters]]:
    """Each letter with those that it may depend on, by an equation or as "the position at time $t$" does."""
    for fact in around.granted:
        if fact.kind is Kind.HYPOTHESIS and is_symbol(fact.nodes[:1]) and has(fact.nodes[1:2], ("=",)):
            yield letter_of(fact.nodes[0]), fact.letters
    yield from (
        (min(fact.subjects), frozenset(fact.sizes)) for fact in around.types if fact.sort == "equated"
    )
    for fact in (fact for fact in around.doubts if not fact.nodes and len(fact.subjects) > 1):
        yield from ((letter, fact.subjects) for letter in sorted(fact.subjects & described))


def _under_norms(formulas: Sequence[Nodes]) -> Iterator[str]:
    """The letters that are whole terms inside double bars."""
    for norm in (node for nodes in formulas for node in walk(nodes) if node.opens(r"\lVert")):
        yield from (letter_of(term[0]) for term in split(norm.inside, SIGNS)[0] if is_symbol(term))


def _memberships(around: Surroundings) -> Iterator[tuple[str, str]]:
    """Each letter with the named set that it is in, and each function with its domain."""
    for fact in around.granted:
        if len(fact.nodes) == 3 and fact.nodes[1].sign == r"\in" and is_symbol(fact.nodes[2:]):
            yield letter_of(fact.nodes[0]), spell(fact.nodes[2:])
    for fact in around.types:
        if fact.sort == "function" and fact.sizes:
            yield min(fact.subjects) + "(", fact.sizes[0]


def _samples(around: Surroundings) -> Iterator[tuple[str, Sample]]:
    for fact in (fact for fact in around.types if fact.sort == "sample"):
        members, size = fact.sizes
        said = {other.meaning for other in around.granted if members + FAMILY in other.subjects}
        yield min(fact.subjects), Sample(members, size, {"rademacher", "independent"} <= said)


def mark_foreign(
    formulas: Iterable[Nodes], around: Surroundings, known: KnownSymbols, numbers: set[str]
) -> None:
    """Flag the letters that are neither numbers nor arrays, so that nothing is proved by reordering them."""
    sorts = around.letters_by_sort()
    foreign = sorts["foreign"] | sorts["set"] | sorts["operator"]
    entries = sorts["family"] - foreign  # those of `x = (x_1, \\dots, x_n)`

    def is_among(node: Node, letters: set[str]) -> bool:
        if not letters:
            return False
        letter, stem = letter_of(node), stem_of(node)
        is_member = node.sub is not None and stem in letters and letter not in entries and not is_entry(node)
        is_numbered = stem + FAMILY in letters and spell(node.sub or []).isdigit()
        return letter not in numbers and (letter in letters or is_member or is_numbered)

    formulas = list(formulas)
    names = [node for nodes in formulas for node in names_in(nodes)]
    # A member of an unknown set is a vector where the display has norms or transposes.
    has_geometry = known.has_arrays or any(
        n.opens(r"\lVert", r"\langle") or n.sign == r"\nabla" for f in formulas for n in walk(f)
    )
    definitions = [d for found in known.abbreviations.values() for d in found if len(d.head) == 1]
    scope = SymbolScope(known.usage, known=known)
    while True:
        for node in names:
            node.acts |= is_among(node, sorts["operator"])
            node.foreign |= node.acts or is_among(node, foreign)
            node.unordered = (node.unordered or is_among(node, sorts["unordered"])) and not has_geometry
        heads = {letter_of(d.head[0]) for d in definitions if may_be_foreign(d.body, scope)}
        if heads <= foreign:
            return
        foreign |= heads
        sorts["operator"] |= set(filter(is_capital_name, heads))
