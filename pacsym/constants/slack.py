"""The value of each line of a theorem's chains, and what each step gives away."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from pacsym.checker.sources import read_documents
from pacsym.constants.numbers import estimate
from pacsym.constants.posing.reading import with_values
from pacsym.errors import InputError
from pacsym.language.document import Block
from pacsym.language.messages import did_you_mean
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.notation.text import to_text
from pacsym.notes.options import DEFAULTS, Options
from pacsym.numeric.exact import Undefined, truth
from pacsym.terms.claim import Claim
from pacsym.terms.logic import all_of, conjuncts, eq, lt
from pacsym.terms.substitution import substitute
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, app, free_variables
from pacsym.terms.types import INT, REAL

# The first line of a chain has no sign.
Chain = list[tuple[str, Term]]


@dataclass(frozen=True)
class MeasuredLine:
    """The terms are closed. `gap` and `factor` compare it with the line before, the larger side first."""

    sign: str
    written: Term
    value: Term | None = None  # None for a probability, an unknown function, or a line with no value
    gap: Term | None = None
    factor: Term | None = None  # only between lines of one sign
    fault: str = ""


@dataclass(frozen=True)
class Slack:
    name: str
    values: Mapping[str, Term]
    chains: Sequence[Sequence[MeasuredLine]]
    unchecked: tuple[Term, ...]  # assumptions about more than the values given

    @property
    def has_fault(self) -> bool:
        return any(line.fault for chain in self.chains for line in chain)

    @property
    def loosest(self) -> MeasuredLine | None:
        lossy = [(estimate(line.factor) or 0, line) for chain in self.chains for line in chain if line.factor]
        factor, line = max(lossy, key=lambda pair: pair[0], default=(0, None))
        return line if factor > 1 else None


def is_plain(term: Term) -> bool:
    """Whether numbers for its variables give it a value."""
    return all(variable.type in (INT, REAL) for variable in term.free) and not first_beyond_scalars([term])


def chains_of(block: Block, with_shows: bool) -> list[Chain]:
    """The `calc`s; and each `show` or `have` that is a relation, or a chain of them."""
    chains: list[Chain] = []
    for number, steps in groupby(block.steps, lambda step: step.chain):
        kept = [step for step in steps if number or (with_shows and step.keyword == "show")]
        formulas = [step.formula for step in kept if step.formula]
        for group in [formulas] if number else map(conjuncts, formulas):
            last = None
            for link in (link for link in group if link.op in RELATIONS):
                if link.args[0] is not last:
                    chains.append([("", link.args[0])])
                chains[-1].append((link.op, last := link.args[1]))
    return chains


def block_named(name: str, paths: Sequence[Path], options: Options = DEFAULTS) -> Block:
    blocks = [block for document in read_documents(paths, options) for block in document.blocks]
    found = [block for block in blocks if block.name == name]
    if not found:
        hint = did_you_mean(name, (block.name for block in blocks))
        where = "" if paths else "name the file that holds it after the theorem"
        raise InputError(f"no result is named {name!r}", hint=hint or where)
    if len(found) > 1:
        raise InputError(f"{name} is at {found[0].place} and at {found[1].place}", hint="name one file")
    return found[0]


def measure(block: Block, values: Mapping[str, Term]) -> Slack:
    chains = chains_of(block, with_shows=False) or chains_of(block, with_shows=True)
    plain = [line for chain in chains for _, line in chain if is_plain(line)]
    if not plain:
        raise InputError(f"{block.name} has no chain with a line that is a plain number", block.place)
    assumptions = tuple(assumption.formula for assumption in block.assumptions)
    whole = Claim(assumptions, all_of(eq(line, line) for chain in chains for _, line in chain))
    left = with_values(whole, values).assumptions
    needed = [variable.name for variable in free_variables(*plain)]
    if missing := [name for name in needed if name not in values]:
        hint = f"{block.name} takes {', '.join(needed)}, as in --set {missing[0]}=1"
        raise InputError(f"there is no value for {', '.join(missing)}", hint=hint)
    point = {variable: values[variable.name] for variable in free_variables(*plain)}
    return Slack(block.name, values, [_measured(chain, point) for chain in chains], left)


def _measured(chain: Chain, point: Mapping[Term, Term]) -> list[MeasuredLine]:
    lines: list[MeasuredLine] = []
    for sign, written in chain:
        value = substitute(written, point) if is_plain(written) else None
        before = lines[-1].value if lines else None
        try:
            is_known = value is not None and truth(eq(value, value))
        except Undefined as error:
            lines.append(MeasuredLine(sign, written, fault=f"{to_text(error.part)} has no value"))
            continue
        if value is None or before is None or not is_known:
            lines.append(MeasuredLine(sign, written, value if is_known else None))
        else:
            lines.append(_compared(sign, written, before, value))
    return lines


def _compared(sign: str, written: Term, before: Term, value: Term) -> MeasuredLine:
    holds = truth(app(sign, before, value))
    fault = "the step is false here" if holds is False else ""
    if sign == "!=" or (sign == "=" and holds is None):
        return MeasuredLine(sign, written, value, fault=fault)
    if truth(eq(before, value)):
        return MeasuredLine(sign, written, value, ZERO, ONE, fault)
    small, large = (value, before) if sign.startswith(">") else (before, value)
    factor = large / small if truth(all_of([lt(0, small), lt(0, large)])) else None
    if truth(all_of([lt(small, 0), lt(large, 0)])):
        factor = small / large
    return MeasuredLine(sign, written, value, large - small, factor, fault)
