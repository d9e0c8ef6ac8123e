"""A table of the bounds that a user names: theorems of their own files, and those that courses list."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pacsym.bounds import catalogue
from pacsym.bounds.evaluation import entry_source, with_usual_spellings
from pacsym.bounds.table import Setting, Source, Table, fill
from pacsym.bounds.theorems import theorem_source
from pacsym.checker.naming import result_named
from pacsym.checker.verdicts import Verdict
from pacsym.errors import InputError
from pacsym.language.document import Block, Document
from pacsym.language.formulas import parse_expression
from pacsym.terms.term import var


def named_table(
    names: Sequence[str],
    documents: Sequence[Document],
    settings: Sequence[Setting],
    judge: Callable[[Block], Verdict],
    timeout: float,
    target: str | None = None,
    labels: Sequence[str] = (),
) -> Table:
    """A name is first looked for in the documents. `judge` checks a theorem of theirs."""
    blocks = {name: _own_block(name, documents) for name in names}
    if not any(blocks.values()):
        settings = with_usual_spellings(settings)
    goal = parse_expression(target, {name: var(name) for name in settings[0]}) if target else None
    sources: list[Source] = []
    for name, block in blocks.items():
        if block:
            sources.append(theorem_source(name, block, settings[0], goal))
        elif goal:
            raise InputError(f"--target is for a theorem of your own, and {name} is a course's bound")
        else:
            sources.append(entry_source(catalogue.entry_named(name), settings[0], len(blocks) == 1))
    table = fill(sources, settings, timeout, labels)
    checked = [
        source._replace(verdict=judge(block)) if block else source
        for source, block in zip(sources, blocks.values(), strict=True)
    ]
    return Table(checked, table.columns, table.settings, table.rows)


def _own_block(name: str, documents: Sequence[Document]) -> Block | None:
    """None for a course's bound."""
    is_own = any(name in (b.name, b.theorem and b.theorem.name) for d in documents for b in d.blocks)
    return result_named(name, documents) if is_own or (documents and not catalogue.listed_as(name)) else None
