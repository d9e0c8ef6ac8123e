"""The sentences that introduce a question's symbols, and those that report a counterexample."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from pacsym.exams.material.certifier import Uncertified
from pacsym.exams.material.numbers import Values, assignments, sides_at
from pacsym.exams.material.theorems import visible_parts
from pacsym.exams.text import Phrasebook, Text, listed, sentences
from pacsym.terms.core import expanded
from pacsym.terms.logic import all_of, eq
from pacsym.terms.term import Term, free_variables
from pacsym.terms.types import INT, REAL

SAY = Phrasebook("setting")
_SORTS = {
    (INT, False): SAY.an_integer,
    (INT, True): SAY.integers,
    (REAL, False): SAY.a_real,
    (REAL, True): SAY.reals,
}


def introduction(assumptions: Sequence[Term], *terms: Term) -> Text:
    """Let m be an integer, with m >= 1."""
    variables = free_variables(*assumptions, *terms)
    groups = [[v for v in variables if v.type.result is sort] for sort in (INT, REAL)]
    parts = [_SORTS[group[0].type.result, len(group) > 1](names=listed(group)) for group in groups if group]
    if not parts:
        return ""
    declared = (parts[0], SAY.and_let, parts[1]) if len(parts) == 2 else parts[0]
    conditions = SAY.assuming(assumptions=listed(chained(assumptions))) if assumptions else ""
    return ((SAY.let_several if len(variables) > 1 else SAY.let)(declared=declared), conditions, ".")


def chained(relations: Sequence[Term]) -> list[Term]:
    """0 < x and x < 1 as 0 < x < 1."""
    runs: list[list[Term]] = []
    for relation in relations:
        last = runs[-1][-1] if runs else None
        follows = last and last.args[1] is relation.args[0] and last.op[0] == relation.op[0] != "!"
        if follows and relation.args[0].free:
            runs[-1].append(relation)
        else:
            runs.append([relation])
    return [all_of(run) for run in runs]


def notation(definitions: Mapping[str, Term], *terms: Term) -> Text:
    """What the definitions used in the terms mean."""
    uses = [definitions[part.name] for part in visible_parts(*terms) if part.op == "defined"]
    meanings = [eq(use, expanded(use)) for use in dict.fromkeys(uses)]
    return SAY.write(definitions=listed(meanings)) if meanings else ""


def setting(definitions: Mapping[str, Term], assumptions: Sequence[Term], *terms: Term) -> Text:
    return sentences(introduction(assumptions, *terms), notation(definitions, *assumptions, *terms))


def sides(relation: Term, point: Values, *others: Term, most_digits: int = 4) -> Text:
    """Both sides at the point, which is given for the variables of the relation and of the others."""
    found = sides_at(relation.args[0], relation.args[1], point, most_digits)
    if found is None:
        raise Uncertified
    if not free_variables(relation, *others):
        return SAY.sides(left=found[0], right=found[1])
    return SAY.at(point=assignments(point, relation, *others), left=found[0], right=found[1])
