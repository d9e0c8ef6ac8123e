"""The results of notes as lines of text: mistakes, suspects, a line a theorem, and the counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from pacsym.checker.verdicts import Result, Status, StepResult, status_of
from pacsym.errors import Place
from pacsym.language.document import Document
from pacsym.language.setting import Given
from pacsym.report import notes_wording, terminal, wording
from pacsym.report.closing_lines import closing_line
from pacsym.report.notes_wording import DOUBTFUL, line_text
from pacsym.report.tally import MISTAKES, Tally, concern_of, outcome_of, tally
from pacsym.report.terminal import Style, derivation_lines, indented, lemmas_text, painted, quoted_source
from pacsym.report.wording import WIDTH, printable, shortened

# A chapter of 70 relations fits in 120 lines, and a longer text gets room in proportion.
_LINES, _RELATIONS = 120, 70
_SUSPECTS_IN_FULL = 10
_QUOTE_WIDTHS = (84, 70, 60, 50, 40)


def check_lines(results: Sequence[Result], documents: Sequence[Document], style: Style) -> Iterator[str]:
    """What `pacsym check` prints: the .deriv files, then the notes."""
    of_notes = list(filter(notes_wording.is_from_notes, results))
    others = [result for result in results if not notes_wording.is_from_notes(result)]
    has_notes = any(document.displays for document in documents)
    if others or not has_notes:
        yield from derivation_lines(others, style)
        yield from [""] * has_notes
    if has_notes:
        yield from _notes_lines(of_notes, tally(of_notes, documents), style)


def _notes_lines(results: Sequence[Result], found: Tally, style: Style) -> list[str]:
    steps = [(result, step) for result in results for step in result.steps]
    suspects = [step for _, step in steps if concern_of(step) == "suspect"]
    in_full = [(step.step.place, _suspect(step, style)) for step in suspects]
    for given, witness in (pair for result in results for pair in result.doubtful):
        in_full.append(
            (
                given.place,
                _suspicion(
                    given.place, given.written, [notes_wording.failure_text(witness), DOUBTFUL], style
                ),
            )
        )
    waiting = [step.step.place for _, step in steps if concern_of(step) == "lacks hypotheses"]
    unlikely = [step.step.place for _, step in steps if concern_of(step) == "less likely"]
    theorems, summary = list(_theorems(found, style)), [*_on_trust(results), *_summary(found, style)]

    def lists(more: Sequence[Place]) -> list[str]:
        return [
            *_places("suspect, but less likely wrong" if not more else "also suspect", [*more, *unlikely]),
            *_places("true once usual hypotheses are stated", waiting),
        ]

    room = max(_LINES, (len(steps) + found.givens) * _LINES // _RELATIONS)
    room -= len(theorems) + len(summary) + len(lists([place for place, _ in in_full])) + 4
    mistakes = _mistakes([pair for pair in steps if concern_of(pair[1]) == "mistake"], style, room)
    room -= len(mistakes)
    shown: list[str] = []
    count = 0
    for _, lines in in_full:
        if not style.verbose and (count == _SUSPECTS_IN_FULL or len(shown) + len(lines) > room):
            break
        shown, count = shown + lines, count + 1
    every = _every_relation(results, style) if style.verbose else _lemmas(results) if style.lemmas else ()
    parts = [[*every], mistakes, shown + lists([place for place, _ in in_full[count:]]), theorems, summary]
    return [line for part in parts if part for line in ("", *part)][1:]


def _status(outcome: str) -> Status:
    return "failed" if outcome in MISTAKES else "passed" if outcome == "proved" else "open"


def _in_theorem(result: Result) -> str:
    return printable(f", in {result.block.theorem.heading}") if result.block.theorem else ""


def _mistakes(mistakes: Sequence[tuple[Result, StepResult]], style: Style, room: int) -> list[str]:
    """In full while there is room, and then a line each. Those that lack a usual hypothesis come last."""
    lines: list[str] = []
    ordered = sorted(mistakes, key=lambda pair: wording.kind_of_failure(pair[1]) == "hypotheses")
    is_brief = False
    for position, (result, step) in enumerate(ordered, 1):
        heading = terminal.heading(step.step.place, step.verdict, "failed", style)
        full = [heading + _in_theorem(result), *indented(_evidence(step, style), 2)]
        fits = len(lines) + len(full) + 2 + len(ordered) - position <= room
        if not is_brief:
            lines += [""] * bool(lines)
            is_brief = not (fits or style.verbose or position == 1)
        lines += (
            [f"{heading}: {printable(shortened(notes_wording.written(step.step), 80))}"] if is_brief else full
        )
    return lines


def _evidence(step: StepResult, style: Style) -> Iterator[str]:
    place, outcome = step.step.place, step.outcome
    yield from quoted_source(place, style.source_line)
    yield f"step: {wording.step_text(step.step)}"
    if step.verdict == "vacuous":
        yield "its hypotheses contradict one another, so it says nothing:"
        yield from (
            shortened(f"  {line_text(p.place, place)}: {p.text}") for p in notes_wording.clashing(step)
        )
        return
    if witness := outcome.witness:
        if witness.values:
            label = "counterexample" if step.verdict == "refuted" else "at"
            yield f"{label}: {notes_wording.point_text(witness)}"
        yield from wording.table_lines(witness)
        yield from filter(None, [notes_wording.sides_text(witness)])
    yield from _advice(step)
    yield from _premises(step)


def _premises(step: StepResult) -> list[str]:
    """In two lines, with the quotes cut to fit."""
    premises, place, lines = notes_wording.distinct(step.premises), step.step.place, list[str]()
    stated = [premise for premise in premises if premise.role != "custom"]
    for width in _QUOTE_WIDTHS if premises else ():
        customs = [f"by custom, {shortened(p.text, width)}" for p in premises if p.role == "custom"]
        cited = [f"{shortened(p.text, width)} ({line_text(p.place, place)})" for p in stated]
        lines = _packed("taking:", [*cited, *customs], ";")
        if len(lines) <= 2:
            return lines
    return [lines[0], lines[1] + " ..."] if lines else []


def _advice(step: StepResult) -> Iterator[str]:
    if step.outcome.suggestion:
        hypotheses = wording.hypotheses_text(step.outcome.suggestion)
        yield f"holds if {hypotheses}; if that is meant, add before the display:"
        yield from (f"  {line}" for line in wording.lines_to_paste(step))


def _packed(label: str, parts: Sequence[str], separator: str) -> list[str]:
    """Lines that break only between parts."""
    lines = [label]
    for position, part in enumerate(parts, 1):
        part += separator * (position < len(parts))
        if position > 1 and len(lines[-1]) + len(part) >= WIDTH:
            lines.append(" ")
        lines[-1] += " " + part
    return lines


def _suspect(step: StepResult, style: Style) -> list[str]:
    assert step.suspect
    place, doubts = step.step.place, notes_wording.distinct_doubts(step.suspect)
    nearest = sorted(doubts, key=lambda d: (d.place.file != place.file, abs(d.place.line - place.line)))[:1]
    more = f" (and {len(doubts) - 1} more)" * (len(doubts) > 1)
    why = [notes_wording.doubt_text(replace(d, text=shortened(d.text, 80)), place) + more for d in nearest]
    witness = step.suspect.witness
    failure = notes_wording.failure_text(witness) if witness else step.outcome.reason
    return _suspicion(place, notes_wording.written(step.step), [failure, *why], style)


def _suspicion(place: Place, written: str, why: Sequence[str], style: Style) -> list[str]:
    heading = f"{terminal.heading(place, 'suspect', 'open', style)}: {printable(shortened(written))}"
    return [heading, *indented([shortened(why[0]), *why[1:]], 2)]


def _places(label: str, places: Iterable[Place]) -> list[str]:
    by_file: dict[str, set[int]] = {}
    for place in places:
        by_file.setdefault(place.file, set()).add(place.line)
    parts = [
        f"{printable(file)}:{line}" if line == min(lines) else str(line)
        for file, lines in by_file.items()
        for line in sorted(lines)
    ]
    return _packed(f"{label}:", parts, ",") if parts else []


def _theorems(found: Tally, style: Style) -> Iterator[str]:
    for state in found.theorems:
        theorem, word = state.theorem, notes_wording.theorem_word(state)
        status = _status(state.gap.outcome if state.gap else state.state)
        name = "" if theorem.name.isdigit() or theorem.name in theorem.heading else f" {theorem.name}"
        where = printable(
            f"{theorem.place.file}:{theorem.place.line}: {shortened(theorem.heading, 50)}{name}"
        )
        detail = "" if state.state == "quoted" else f": {printable(notes_wording.theorem_text(state))}"
        yield f"{painted(word.ljust(11), status, style.colour)} {where}{detail}"


def _on_trust(results: Sequence[Result]) -> Iterator[str]:
    """What the proofs take from .deriv files that these do not prove."""
    for support, places in notes_wording.trusted_results(results).items():
        yield from _places(printable(f"{wording.support_names([support])} is behind"), places)
    for link, places in notes_wording.unchecked_links(results).items():
        where = f"{link.place.file}:{link.place.line}"
        yield from _places(printable(f"unchecked link {where}, {wording.link_text(link)}, is behind"), places)


def _summary(found: Tally, style: Style) -> list[str]:
    is_undecided = any(found.steps[outcome] for outcome in ("follows", "suspect", "open", "unread"))
    more = " (--verbose lists every step)" * (is_undecided and not style.verbose)
    return [notes_wording.displays_text(found) + more, notes_wording.steps_text(found)]


def _lemmas(results: Sequence[Result]) -> Iterator[str]:
    for step in (step for result in results for step in result.steps if step.verdict == "proved"):
        place = step.step.place
        follows = f"; {notes_wording.follows_text(step)}" if step.follows_from else ""
        yield printable(f"{place.file}:{place.line}: by {lemmas_text(step.supports)}{follows}")


def _every_relation(results: Sequence[Result], style: Style) -> Iterator[str]:
    for file, group in groupby(results, key=lambda result: result.block.place.file):
        yield printable(file)
        for result in group:
            yield f"  {printable(result.name)}{_in_theorem(result)}"
            yield from _display(result, style)


def _display(result: Result, style: Style) -> Iterator[str]:
    noted: set[str] = set()
    for item in notes_wording.relations(result):
        line = line_text(notes_wording.place_of(item), result.block.place)
        if isinstance(item, Given):
            yield printable(f"    {'given':9} {line}: {item.written}  ({item.role})")
            continue
        outcome, step = outcome_of(item), item.step
        word = painted(outcome.ljust(9), "passed" if item.is_expected else _status(outcome), style.colour)
        yield f"    {word} " + printable(f"{line}: {wording.step_text(step) or notes_wording.written(step)}")
        yield from indented([note for note in step.notes if note not in noted], 14)
        yield from indented(_details(item, style), 14)
        noted.update(step.notes)


def _details(step: StepResult, style: Style) -> Iterator[str]:
    place = step.step.place
    yield from notes_wording.caveats(step)
    if style.lemmas and step.verdict == "proved":
        yield f"by {lemmas_text(step.supports)}"
    yield from wording.existence_notes(step.outcome)
    if not step.suspect and status_of(step.verdict) == "open":
        yield from wording.evidence(replace(step.outcome, suggestion=()), step.step.formula)
    if step.verdict == "open":
        yield from _advice(step)
    if line := closing_line(step):
        yield f"{line.why}: {line.comment}"
    for premise in notes_wording.distinct(step.premises):
        yield f"{notes_wording.role_text(premise)}, {line_text(premise.place, place)}: {premise.text}"
