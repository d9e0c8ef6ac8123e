"""The trace of a search, as lines of text and as JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from pacsym.notation.text import to_text
from pacsym.terms.term import Term

if TYPE_CHECKING:
    from pacsym.prover.state.trace import Trace

_WIDEST_FORMULA = 150


def _text(formula: Term) -> str:
    """The search's own variables get names that can be read, and its sums of negatives are differences."""
    return re.sub(r"\+ -(1\*)?", "- ", to_text(formula).replace("#", "_i").replace("%", "_"))


def trace_json(trace: Trace) -> dict[str, Any]:
    subject = {"tactic": trace.subject} if isinstance(trace.subject, str) else {"goal": _text(trace.subject)}
    parts = [trace_json(part) for part in trace.parts.values()]
    details = {"assuming": [*map(_text, trace.assuming)], "tried": parts, "goals_omitted": trace.omitted}
    told = {key: value for key, value in details.items() if value}
    return {**subject, "result": trace.result, "work": round(trace.work, 1), **told}


def trace_lines(trace: Trace, level: int = 0) -> Iterator[str]:
    """Each line starts with the work. The tactics that stuck, and have no goal to show, share one."""
    if not level:
        yield "  work  goals, and the tactics that were tried on them; [+n] counts the goals left out"
    margin = "| " * level
    subject = f"by {trace.subject}" if isinstance(trace.subject, str) else _text(trace.subject)
    if trace.assuming:
        subject += ", assuming " + ", ".join(map(_text, trace.assuming))
    more = f" [+{trace.omitted}]" if trace.omitted else ""
    yield f"{trace.work:6.0f}  {margin}{shorten(subject, _WIDEST_FORMULA)}: {trace.result}{more}"
    brief = [p for p in trace.parts.values() if p.is_tactic and p.result == "stuck" and not p.parts]
    if brief:
        names = ", ".join(f"{part.subject} ({part.work:.0f})" for part in brief)
        yield f"{sum(part.work for part in brief):6.0f}  {margin}| by {names}: stuck"
    for part in (part for part in trace.parts.values() if part not in brief):
        yield from trace_lines(part, level + 1)
