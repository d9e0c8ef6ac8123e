"""A table of the bounds that a user names: theorems of their own files, and those that courses list."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from pacsym.bounds import catalogue
from pacsym.bounds.evaluation import entry_source, with_usual_spellings
from pacsym.bounds.table import Setting, Source, Table, fill
from pacsym.bounds.theorems import has_a_bound, theorem_source
from pacsym.checker.documents import check_one
from pacsym.checker.naming import result_named, statement_displays
from pacsym.checker.settings import Progress, Settings
from pacsym.checker.verdicts import Result, Verdict
from pacsym.errors import InputError
from pacsym.language.document import Block, Document
from pacsym.language.formulas import parse_expression
from pacsym.terms.term import var


def named_table(
    names: Sequence[str],
    documents: Sequence[Document],
    settings: Sequence[Setting],
    checking: Settings,
    target: str | None = None,
    labels: Sequence[str] = (),
    progress: Progress | None = None,
) -> Table:
    """A name is first looked for in the documents. A theorem of theirs is checked too."""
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
    table = fill(sources, settings, checking.timeout, labels)
    checked = [
        source._replace(verdict=_verdict(check_one(block, documents, checking, progress)))
        if block
        else source
        for source, block in zip(sources, blocks.values(), strict=True)
    ]
    return replace(table, sources=checked)


def _verdict(result: Result) -> Verdict:
    """A statement of notes that only follows from unproved lines is not established."""
    follows = result.verdict == "proved" and any(step.follows_from for step in result.steps)
    return "open" if follows else result.verdict


def _own_block(name: str, documents: Sequence[Document]) -> Block | None:
    """None for a course's bound. Of the displays of a theorem's statement, the one that has a bound."""
    displays = statement_displays(name, documents)
    if len(displays) > 1 and len({block.theorem for block in displays}) == 1:
        bounds = [block for block in displays if has_a_bound(block)]
        if len(bounds) > 1:
            listed = ", ".join(f"{block.name} (line {block.place.line})" for block in bounds)
            raise InputError(f"{name} has several displays with a bound", hint=f"name one of {listed}")
        return (bounds or displays)[0]
    is_own = any(name in (b.name, b.theorem and b.theorem.name) for d in documents for b in d.blocks)
    return result_named(name, documents) if is_own or (documents and not catalogue.listed_as(name)) else None
