"""Finite event algebra, through the weights of its cells; and one event inside another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from pacsym.kernel import Proof, events
from pacsym.prover.facts import leaves
from pacsym.prover.facts.instances import triggered_by
from pacsym.prover.facts.normal import normal, use
from pacsym.prover.state.registry import JOINT_FACTS
from pacsym.prover.state.scope import Scope
from pacsym.prover.symbolic import inferences
from pacsym.prover.symbolic.algebra import nested_atoms
from pacsym.terms.term import CONNECTIVES, TRUE, Term, app

_MAX_BASIC_EVENTS = 5


def _basic(event: Term) -> Iterator[Term]:
    if event.op in CONNECTIVES:
        for part in event.args:
            yield from _basic(part)
    else:
        yield event


@JOINT_FACTS.register()
def weight_facts(scope: Scope, present: Sequence[Term]) -> list[Proof]:
    """For as many of the probabilities as fit in a small algebra, the first ones first."""
    basic: dict[Term, None] = {}
    chosen = []
    for atom in (atom for atom in present if atom.op == "Pr"):
        more = basic | dict.fromkeys(_basic(atom.args[0]))
        if len(more) <= _MAX_BASIC_EVENTS:
            basic = more
            chosen.append(atom.args[0])
    if not chosen or not scope.search.has("pr_impossible"):
        return []
    sums = [Proof("weights", events.weights(e, list(basic)), terms=(e, *basic)) for e in (*chosen, TRUE)]
    certain = use(scope, "pr_certain", inferences.every_outcome(inferences.linear(TRUE)), A=TRUE)
    return [*sums, certain, *_cell_facts(scope.steady, tuple(basic))]


def _cell_facts(scope: Scope, basic: tuple[Term, ...]) -> list[Proof]:
    if ("cells", basic) not in scope.memo:
        facts = scope.memo["cells", basic] = []
        constrained = any(f.conclusion.is_random for f in scope.facts) or any(e.op != "var" for e in basic)
        for row in product((True, False), repeat=len(basic)):
            cell = events.cell(dict(zip(basic, row, strict=True)))
            facts.append(scope.search.lemma("pr_range", A=cell))
            if constrained and (empty := _is_empty(scope, cell)):
                facts.append(use(scope, "pr_impossible", inferences.every_outcome(empty), A=cell))
    found: list[Proof] = scope.memo["cells", basic]
    return found


def _is_empty(scope: Scope, cell: Term) -> Proof | None:
    denial, used = normal(scope, app("not", cell))
    facts = leaves.related_facts(scope, denial)
    facts += [fact for event in _basic(cell) if event.op == "call" for fact in triggered_by(scope, event)]
    facts = [fact for fact in facts if all(atom.op != "Pr" for atom in nested_atoms(fact.conclusion))]
    proof = leaves.solve(scope, denial, leaves.premises_for(scope, denial, facts, 0), 4)
    return proof and inferences.transport(proof, app("not", cell), used)
