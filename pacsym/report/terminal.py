"""The results of .deriv files as lines of text. A failure reads like a compiler's message."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from pacsym.checker.verdicts import Outcome, Result, Status, StepResult, Support, status_of
from pacsym.errors import Place
from pacsym.report import wording
from pacsym.report.wording import counted, printable, support_names

_COLOURS: dict[Status, int] = {"passed": 32, "open": 33, "failed": 31}
_WIDEST_QUOTE = 160

# The text of the line at a place, or None.
SourceLine = Callable[[Place], str | None]


@dataclass(frozen=True)
class Style:
    source_line: SourceLine = lambda _: None
    verbose: bool = False
    lemmas: bool = False
    colour: bool = False


def painted(word: str, status: Status, colour: bool) -> str:
    return f"\x1b[1;{_COLOURS[status]}m{word}\x1b[0m" if colour else word


def indented(lines: Iterable[str], depth: int) -> list[str]:
    return [" " * depth + printable(line) for line in lines]


def outcome_lines(
    outcome: Outcome, supports: Sequence[Support] = (), *, lemmas: bool = False, colour: bool = False
) -> list[str]:
    """What `pacsym prove` prints."""
    lines = wording.evidence(outcome)
    if lemmas and outcome.verdict == "proved":
        lines.append(f"by {lemmas_text(supports)}")
    lines += wording.existence_notes(outcome)
    return [painted(outcome.verdict, status_of(outcome.verdict), colour), *indented(lines, 2)]


def lemmas_text(supports: Sequence[Support], facts: Sequence[str] = ()) -> str:
    return ", ".join([*(support.name for support in supports), *facts]) or "the kernel's rules alone"


def derivation_lines(results: Sequence[Result], style: Style) -> Iterator[str]:
    """A line a result, then a message for each failure, then the summary."""
    for file, group in groupby(results, key=lambda result: result.block.place.file):
        yield printable(file)
        for result in group:
            label = painted(result.verdict.ljust(9), result.status, style.colour)
            yield f"  {label} {printable(result.name)}{printable(_aside(result))}"
            yield from indented(_details(result, style.lemmas), 14)
    for result in (result for result in results if result.status != "passed"):
        for place, word, status, lines in _failures(result, style.source_line):
            subject = printable(f"{result.kind} {result.name}")
            yield from ["", f"{heading(place, word, status, style)}, in {subject}", *indented(lines, 2)]
    yield ""
    yield wording.summary(results)


def _aside(result: Result) -> str:
    if result.kind == "erratum":
        return f"  (erratum, repaired by {', '.join(result.block.repairs)})"
    if result.kind == "cited":
        return f"  ({result.block.source})"
    if not result.steps:
        return ""
    steps, proved = counted(len(result.steps), "step"), sum(s.verdict == "proved" for s in result.steps)
    return f"  ({steps})" if proved == len(result.steps) else f"  ({proved} of {steps} proved)"


def _details(result: Result, lemmas: bool) -> Iterator[str]:
    if result.status == "passed":
        yield from map(wording.run_text, result.runs)
        for step in result.steps:
            if step.outcome.witness and step.outcome.witness.values:
                yield f"line {step.step.place.line}, at {wording.point_text(step.outcome.witness.values)}"
    if result.rests_on:
        yield "rests on " + support_names(s for s in result.supports if s.is_trusted)
    inherited = [link for link in result.unchecked_links if link not in result.block.assumptions]
    for link in (link for link in result.unchecked_links if link not in inherited):
        yield f"unchecked link, line {link.place.line}: {wording.link_text(link)}"
    if inherited:
        where = _lines_of(link.place for link in inherited)
        yield f"rests on {counted(len(inherited), 'unchecked link')}: {where}"
    yield from wording.result_existence_notes(result)
    for step in result.steps if lemmas else ():
        if step.verdict == "proved":
            earlier = [counted(len(step.outcome.known), "earlier step")] if step.outcome.known else []
            yield f"line {step.step.place.line}: by {lemmas_text(step.supports, earlier)}"


def _lines_of(places: Iterable[Place]) -> str:
    lines = sorted({(PurePath(place.file).name, place.line) for place in places})
    by_file = groupby(lines, key=lambda pair: pair[0])
    return "; ".join(f"{file}:{', '.join(str(line) for _, line in group)}" for file, group in by_file)


def heading(place: Place, word: str, status: Status, style: Style) -> str:
    return f"{printable(str(place))}: {painted(word, status, style.colour)}"


def _failures(result: Result, source_line: SourceLine) -> Iterator[tuple[Place, str, Status, Sequence[str]]]:
    for step in (step for step in result.steps if status_of(step.verdict) != "passed"):
        lines = [*quoted_source(step.step.place, source_line), *_step_evidence(step)]
        yield step.step.place, step.verdict, status_of(step.verdict), lines
    for run in (run for run in result.runs if run.verdict != "checked"):
        yield run.run.place, run.verdict, status_of(run.verdict), [wording.run_text(run)]
    if result.notes:
        yield result.block.place, "note", result.status, result.notes


def _step_evidence(step: StepResult) -> list[str]:
    stated = [] if step.step.formula is None else [f"step: {wording.step_text(step.step)}"]
    return stated + wording.evidence(step.outcome, step.step.formula)


def quoted_source(place: Place, source_line: SourceLine) -> list[str]:
    text = source_line(place)
    if not text:
        return []
    start = max(0, place.column - _WIDEST_QUOTE // 2) if len(text) > _WIDEST_QUOTE else 0
    quoted = [f"{place.line} | {text[start : start + _WIDEST_QUOTE].rstrip()}"]
    if 0 < place.column <= len(text):
        before = printable(text[start : place.column - 1])
        quoted.append(f"{' ' * len(str(place.line))} | {' ' * len(before)}^")
    return quoted
