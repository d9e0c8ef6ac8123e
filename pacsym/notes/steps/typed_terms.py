"""Gives the terms of a display their vectors and matrices, from what the text and the typography show."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pacsym.errors import InputError, Place
from pacsym.notes.arrays.guesses import letters_of
from pacsym.notes.arrays.sizes import COLUMN, MATRIX, NUMBER, Firmness, Kind
from pacsym.notes.arrays.solving import Evidence, Typing, typed
from pacsym.notes.context.facts import Fact
from pacsym.notes.context.letters import FAMILY, letter_of
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.formulas.abbreviations import DENSITIES
from pacsym.notes.formulas.marks import mark_of
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.steps.display_terms import DisplayTerms
from pacsym.notes.steps.relations import ReadRelation
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, spell
from pacsym.notes.syntax.symbols import identify, is_bold, is_entry, stem_of
from pacsym.notes.syntax.transposes import is_identity, looks_like
from pacsym.terms.term import ONE, Term, num, var
from pacsym.terms.types import INT

_KINDS = {"vector": COLUMN, "matrix": MATRIX}
_OF_MATRICES = re.compile(r"\\(otimes|odot|circ)\b|\\nabla(_\S*)?\^|diag|&")
_TRANSPOSE = re.compile(r"\\top|\^\{(\\math[a-z]+\{)?T\}")
_OF_VARIABLES = ("quantity", "object", "order")  # the entries of a log that hold one


@lru_cache(maxsize=5_000)
def _node_of(key: str) -> Node | None:
    nodes = laid_out(key.removesuffix("(").replace("#1, #2", "i, j").replace("#1", "t"), Place())
    return nodes[0] if len(nodes) == 1 and nodes[0].is_name else None


def _size(written: str, letters: frozenset[Term]) -> Term | None:
    """Only a numeral or a letter that counts is a size that another must be equal to."""
    if written.isdigit():
        return num(int(written)) if 0 < len(written) < 7 and int(written) else None
    name = identify(node)[1] if (node := _node_of(written)) and node.sup is None else ""
    is_other = any(letter.name == name and letter.type is not INT for letter in letters)
    return var(name, INT) if name.isidentifier() and not is_other else None


def _declared(sort: str, written: tuple[str, ...], letters: frozenset[Term]) -> Kind:
    rows, columns = [*(_size(size, letters) for size in written), None, None][:2]
    is_wide = sort == "matrix" and columns is not ONE
    return Kind(rows is not ONE, is_wide, Firmness.FIXED, (rows, columns), is_declared=True)


def _kind_of(node: Node, facts: Mapping[str, Fact], letters: frozenset[Term]) -> Kind | None:
    stem, is_numbered = stem_of(node), spell(node.sub or []).isdigit()
    fact = facts.get(letter_of(node)) or (facts.get(stem + FAMILY) if is_numbered else None)
    if fact and fact.text:
        return _declared(fact.sort, fact.sizes, letters)
    if is_bold(node):  # with a subscript, it may be an entry
        firmness = Firmness.GUESSED if node.sub else Firmness.ARRAY
        return replace(_KINDS[looks_like([node], ())], firmness=firmness)
    is_coordinate = stem in facts and facts[stem].sort == "vector" and spell(node.sub or []) in ("i", "j")
    fact = fact or (None if is_entry(node) or is_coordinate else facts.get(stem))
    is_covariance = node.text == r"\Sigma" and is_numbered and len(spell(node.sub or [])) == 1
    return _KINDS[fact.sort] if fact else MATRIX if is_covariance else None


def _may_be_number(key: str) -> bool:
    """Of a named quantity. A Hessian or a Kronecker product is a matrix, unless a transpose is applied."""
    return key.startswith("⟦") and not (_OF_MATRICES.search(key) and not _TRANSPOSE.search(key))


def _evidence(scope: SymbolScope, around: Surroundings, letters: frozenset[Term]) -> Evidence:
    arrays = [fact for fact in around.types if fact.sort in _KINDS]
    arrays.sort(key=lambda fact: (bool(fact.text), len(fact.sizes), fact.sort == "matrix"))
    facts = {letter: fact for fact in arrays for letter in fact.subjects}
    shown, kinds, identities = dict(scope.found("array")), dict[Term, Kind](), dict[Term, Term | None]()
    varying, polymorphic = defaultdict[str, set[Term]](set), set[Term]()
    for letter, key in (*scope.found("bound"), *scope.found("key")):
        node = None if key.startswith("⟦") else _node_of(key)
        polymorphic |= {letter} if not node or node.text in DENSITIES or node.kind == "word" else set()
        if letter.is_integer or letter.is_formula:
            continue
        if (
            node
            and is_identity(node)
            and not letter.parameters
            and letter_of(node) not in around.arbitrary - {*facts}
        ):
            identities[letter] = _size(spell(node.sub), letters) if node.sub else None
        elif kind := node and _kind_of(node, facts, letters):
            may_be_entry = key.endswith("(") and not kind.is_wide  # as `p(i)` is, of a vector `p`
            kinds[letter] = COLUMN if may_be_entry else kind
        elif key in shown:
            kinds[letter] = replace(_KINDS[shown[key]], firmness=Firmness.FIXED)
    fixed = replace(NUMBER, firmness=Firmness.FIXED, is_declared=True)
    kinds |= {meaning: fixed for meaning in scope.declared.values() if isinstance(meaning, Term)}
    kinds |= {
        letter: _declared(sort, sizes, letters) for letter, sort, sizes in scope.found("declared array")
    }
    for name, moving in scope.found("varying"):
        varying[name] |= moving
    numbers = {
        letter for letter, key in scope.found("key") if key in scope.known.numbers - scope.known.random
    }
    by_looks = [letter for letter, key in scope.found("key") if key in shown and _may_be_number(key)]
    return Evidence(kinds, identities, varying, polymorphic, numbers, by_looks)


def _terms_of(found: DisplayTerms) -> Iterator[Term | None]:
    """Those that matter most come first."""
    yield from found.formulas
    yield from (have.formula for have in found.annotations.haves)
    yield from (assumption.formula for assumption, _ in found.annotations.assumptions)
    yield from found.facts.values()
    for relation in found.relations:
        yield from (relation.inherits, relation.rounded, *relation.reasons)
        yield from (term for _, body, arguments in relation.abbreviations for term in (body, *arguments))
    yield from found.choices


def _relation(relation: ReadRelation, typing: Typing) -> ReadRelation:
    step, terms = relation.step, typing.terms
    if step.formula is None:
        return relation
    if misfit := typing.misfits.get(step.formula):
        why = f"the shapes do not fit: {misfit.cause}"
        return replace(
            relation, step=replace(step, formula=None, unread=why, notes=()), misfits=misfit.is_declared
        )
    return replace(
        relation,
        step=replace(step, formula=terms[step.formula]),
        inherits=relation.inherits and terms.get(relation.inherits),
        rounded=relation.rounded and terms.get(relation.rounded),
        reasons=tuple(terms[reason] for reason in relation.reasons if reason in terms),
        abbreviations=tuple(
            (position, terms[body], tuple(terms[each] for each in arguments if each in terms))
            for position, body, arguments in relation.abbreviations
            if body in terms
        ),
    )


def _log(scope: SymbolScope, typing: Typing) -> Iterator[tuple[str, Any]]:
    versions = typing.operators.versions
    for kind, value in scope.log:
        if kind == "key":
            yield from (
                (kind, (new, value[1])) for new in sorted(versions.get(value[0], [value[0]]), key=repr)
            )
        elif kind in _OF_VARIABLES:
            yield from ((kind, new) for new in versions.get(value, [value]))
        elif kind != "fact" or all(letter in versions.get(letter, [letter]) for letter in value.free):
            yield kind, value
    yield from (("quantity", unknown) for unknown in typing.operators.unknowns)
    yield from (("coefficient", letter) for letter in typing.operators.coefficients)
    yield from (("norm", op) for op in typing.operators.norms)


def with_arrays(found: DisplayTerms, around: Surroundings) -> DisplayTerms:
    scope, annotations = found.scope, found.annotations
    formulas = list(dict.fromkeys(filter(None, _terms_of(found))))
    letters = frozenset[Term]().union(*map(letters_of, formulas))
    evidence = _evidence(scope, around, letters)
    if not any(map(mark_of, letters)) and not any(kind.is_array for kind in evidence.kinds.values()):
        return found
    steps = list(dict.fromkeys(found.formulas))
    typing = typed(steps, formulas[len(steps) :], evidence)
    terms = typing.terms
    lines = [(a.formula, a.place) for a, _ in annotations.assumptions]
    for formula, place in (*lines, *((have.formula, have.place) for have in annotations.haves)):
        if misfit := typing.misfits.get(formula):
            raise InputError(f"in this '% pacsym:' line, the shapes do not fit: {misfit.cause}", place)
    annotations.haves = [replace(have, formula=terms[have.formula]) for have in annotations.haves]
    annotations.assumptions = [
        (replace(a, formula=terms[a.formula]), whole) for a, whole in annotations.assumptions
    ]
    for key, meaning in scope.declared.items():
        if isinstance(meaning, Term):
            scope.declared[key] = min(typing.operators.versions.get(meaning, [meaning]), key=repr)
    scope.log = list(_log(scope, typing))
    return replace(
        found,
        relations=[_relation(relation, typing) for relation in found.relations],
        facts={fact: term and terms.get(term) for fact, term in found.facts.items()},
        choices=[choice and terms.get(choice) for choice in found.choices],
    )
