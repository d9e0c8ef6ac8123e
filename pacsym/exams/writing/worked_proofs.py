"""A proof written out for a student: its steps, each with a reason."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pacsym.exams.material.certifier import Certifier, Proved
from pacsym.exams.question import KeyFact
from pacsym.exams.text import Block, Chain, Display, Phrasebook, sentences
from pacsym.exams.writing.reasons import reason_for
from pacsym.terms.core import expanded

SAY = Phrasebook("worked_proofs")


@dataclass(frozen=True)
class WorkedProof:
    blocks: tuple[Block, ...]
    facts: tuple[KeyFact, ...]
    complete: bool  # each of its reasons is


def worked_proof(proved: Proved, certifier: Certifier) -> WorkedProof:
    working = worked_chain(proved.used if proved.statement.links else [proved], certifier)
    return WorkedProof(working.blocks, (proved.fact, *working.facts), working.complete)


def worked_chain(links: Sequence[Proved], certifier: Certifier) -> WorkedProof:
    steps = {step.formula: step for link in links for step in link.steps}
    shown = [link.formula for link in links]
    # What sums up other steps needs no words of its own.
    earlier = [step for step in steps.values() if step.formula not in shown and not step.statement.links]
    reasons = {step.formula: reason_for(step, certifier) for step in (*earlier, *links)}
    notes = [SAY.first(fact=expanded(step.formula), reason=reasons[step.formula].text) for step in earlier]
    opening = sentences(*notes, SAY.we_have)
    blocks: tuple[Block, ...] = (opening, Display(shown[0]), (reasons[shown[0]].text, "."))
    if len(links) > 1:
        told = [SAY.step(number=str(n), reason=reasons[link].text) for n, link in enumerate(shown, 1)]
        blocks = (opening, Chain(tuple(shown)), sentences(*told))
    facts = [step.fact for step in steps.values()]
    facts += [fact for reason in reasons.values() for fact in reason.facts]
    return WorkedProof(blocks, tuple(facts), all(reason.complete for reason in reasons.values()))
