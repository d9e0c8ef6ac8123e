"""Finds answers that a paper gives away, from what it prints and from its keys alone."""

import math
from fractions import Fraction
from itertools import combinations, permutations

from pacsym.exams.material.numbers import value_at
from pacsym.exams.text import Chain, Display, Grid
from pacsym.terms.core import expanded
from pacsym.terms.term import RELATIONS, subterms
from tests.exams.judge import terms_in


def formulas(blocks):
    for block in blocks:
        if isinstance(block, Chain):
            yield from block.links
        elif isinstance(block, Display):
            yield block.formula
        elif not isinstance(block, Grid):
            yield from terms_in(block)


def relations_in(question):
    texts = [choice.text for choice in getattr(question.response, "choices", ())]
    shown = map(expanded, formulas([*question.prompt, *texts]))
    return [part for part in subterms(*shown) if part.op in RELATIONS]


def lines_of(question):
    """Of a chain, or of a question on order, in the right order."""
    if hasattr(question.response, "lines"):
        start = [block.formula for block in question.prompt if isinstance(block, Display)]
        return list(map(expanded, [*start, *formulas(question.response.lines)]))
    links = [link for block in question.prompt if isinstance(block, Chain) for link in block.links]
    return [expanded(side) for link in links for side in link.args]


def compared(question):
    pairs = [*(relation.args for relation in relations_in(question)), *combinations(lines_of(question), 2)]
    return set(map(frozenset, pairs))


def sides(relations):
    return {frozenset(expanded(relation).args) for relation in relations if relation.op in RELATIONS}


def gives_away(other, kind, question):
    match kind:
        case "hypothesis" | "strongest_bound":
            hidden = sides(choice.text for choice in question.response.choices if choice.correct)
        case "wrong_step":
            hidden = sides(formulas(b for b in question.solution if isinstance(b, Display)))
            hidden |= sides(question.prompt[-1].links)
        case "order":
            hidden = set(map(frozenset, combinations(lines_of(question), 2)))
        case "prove":
            hidden = sides(formulas(block for block in question.solution if isinstance(block, Chain)))
        case "constant":
            (_, top), (_, bottom) = question.response.blanks
            return shows_constant(other, question.prompt[1].formula, Fraction(top, bottom))
        case "sample_size":
            return shows_size(other, question)
        case _:
            return False
    return not hidden.isdisjoint(compared(other))


def shows_constant(other, asked, best):
    left, right = expanded(asked).args
    point = {v: Fraction(2) if v in left.free or v.name != "c" else best for v in right.free}
    bounds = [side for pair in compared(other) if left in pair for side in pair - {left}]
    known = {variable: x for variable, x in point.items() if variable.name != "c"}
    return any(b.free <= set(known) and value_at(b, known) == value_at(right, point) for b in bounds)


def shows_size(other, question):
    ((unknown, answer),) = question.response.blanks
    settings = [term.args for term in formulas(question.prompt[:1]) if term.op == "="]
    values = {name.name: value_at(x, {})[0] for name, x in settings if name.op == "var" and not x.free}
    for pair in compared(other):
        for bound in pair - {unknown} if unknown in pair else ():
            # A formula that leaves out a parameter comes to the answer only by chance.
            if bound.free and {variable.name for variable in bound.free} == set(values):
                found = value_at(bound, {variable: values[variable.name] for variable in bound.free})
                if found and math.ceil(found[0]) == answer:
                    return True
    return False


def leaks(slots):
    """Each kind of question whose answer some variant of another slot shows, with that slot's kind."""
    return [
        (slot.kind, other.kind)
        for slot, other in permutations(slots, 2)
        if any(gives_away(shown, slot.kind, asked) for asked in slot.variants for shown in other.variants)
    ]
