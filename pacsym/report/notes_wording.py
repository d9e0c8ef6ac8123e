"""The sentences about notes, for the terminal and for pages alike."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from pacsym.checker.verdicts import Result, StepResult, Support, Suspect, Taken, Witness
from pacsym.errors import Place
from pacsym.language.document import Assumption, Step
from pacsym.language.setting import Doubt, Given
from pacsym.notation.latex_names import name_to_latex
from pacsym.notation.text import to_text
from pacsym.report import wording
from pacsym.report.tally import MISTAKES, Gap, Tally, TheoremState
from pacsym.report.wording import counted, table_lines

DOUBTFUL = "it is quoted, and fails as read, so it was not used"
EXPECTED = "the hypotheses clash, as a proof by contradiction expects"


def is_from_notes(result: Result) -> bool:
    return bool(result.block.given) or any(step.step.setting for step in result.steps)


def result_word(result: Result) -> str:
    """Its verdict, unless it only holds givens or only follows from unproved lines."""
    if result.block.given and not result.steps:
        return "given"
    follows = result.verdict == "proved" and any(step.follows_from for step in result.steps)
    return "follows" if follows else result.verdict


def relations(result: Result) -> list[StepResult | Given]:
    """Those of a display, steps or not, as they come on the page."""
    found: list[StepResult | Given] = [*result.block.given, *result.steps]
    return sorted(found, key=lambda item: (place_of(item).line, place_of(item).column))


def place_of(relation: StepResult | Given) -> Place:
    return relation.place if isinstance(relation, Given) else relation.step.place


def written(step: Step) -> str:
    return step.setting.written if step.setting else ""


def line_text(place: Place, beside: Place) -> str:
    """With its file, if that is another."""
    return f"line {place.line}" if place.file == beside.file else f"{PurePath(place.file).name}:{place.line}"


def symbol(name: str) -> str:
    """A variable as an author would type it."""
    latex = name_to_latex(name)
    return name if latex.startswith(r"\mathit") else latex


def point_text(witness: Witness) -> str:
    """The letters of the failing relation come before those that only its hypotheses have."""
    part = witness.undefined_part or witness.relation
    own = {variable.name for variable in part.free} if part else set()
    values = dict(sorted(witness.values.items(), key=lambda item: item[0] not in own))
    return wording.point_text(values, symbol)


def sides_text(witness: Witness) -> str:
    if witness.undefined_part is not None:
        return f"{to_text(witness.undefined_part)} has no value"
    return f"the left side is {witness.left}, and the right side {witness.right}" if witness.left else ""


def failure_text(witness: Witness) -> str:
    """On one line, and so without its probability table."""
    where = " and ".join(filter(None, [point_text(witness), "some law" * bool(witness.table)]))
    return (sides_text(witness) or "it fails") + f", for {where}" * bool(where)


def distinct(premises: Iterable[Taken]) -> list[Taken]:
    """In the order of the text, without those that only repeat a part of another's words."""
    kept: list[Taken] = []
    for premise in sorted(premises, key=lambda premise: (premise.proved, -len(premise.text))):
        near = (k for k in kept if k.place.file == premise.place.file and k.role == premise.role)
        if not any(premise.text in k.text and abs(k.place.line - premise.place.line) <= 2 for k in near):
            kept.append(premise)
    return sorted(kept, key=lambda premise: (premise.place.file, premise.place.line, premise.place.column))


def distinct_doubts(suspect: Suspect) -> list[Doubt]:
    return list({doubt.text: doubt for doubt in suspect.doubts}.values())


def doubt_text(doubt: Doubt, beside: Place) -> str:
    return f"not understood, {line_text(doubt.place, beside)}: {doubt.text}"


def role_text(premise: Taken) -> str:
    return premise.role if premise.proved else f"unproved {premise.role}"


def clashing(step: StepResult) -> list[Taken]:
    """The premises of a vacuous step, without those that only decide how it is read."""
    setting, assumed = step.step.setting, step.claim.assumptions if step.claim else ()
    taken = {(p.place, p.text) for p in setting.granted if p.formula in assumed} if setting else set()
    return distinct([p for p in step.premises if (p.place, p.text) in taken] or step.premises)


def follows_text(step: StepResult) -> str:
    """As in "follows from (eq_tail) and line 12"."""
    names = [_reference(p.name, p.place, step.step.place) for p in step.follows_from]
    return "follows from " + _listed(list(dict.fromkeys(names)))


def caveats(step: StepResult) -> list[str]:
    """What its verdict alone does not say."""
    if step.suspect and step.suspect.witness is None:
        return [f"suspect: {step.outcome.reason}"]
    if step.suspect and step.suspect.witness:
        doubts = [doubt_text(doubt, step.step.place) for doubt in distinct_doubts(step.suspect)]
        return [f"suspect: {failure_text(step.suspect.witness)}", *table_lines(step.suspect.witness), *doubts]
    return [follows_text(step)] if step.follows_from else [EXPECTED] * step.is_expected


def _reference(name: str, place: Place, beside: Place) -> str:
    """A display or a theorem that has no label is named after its line."""
    is_label = name and not name.isdigit() and not name.startswith(("display_", "inline_"))
    return f"({name})" if is_label else line_text(place, beside)


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def theorem_word(found: TheoremState) -> str:
    if found.state in ("proved", "follows") and found.gap and found.gap.outcome in MISTAKES:
        return "flawed"
    return {"unreached": "not reached", "words": "in words"}.get(found.state, found.state)


def theorem_text(found: TheoremState) -> str:
    gap = _gap_text(found.gap, found.theorem.place) if found.gap else ""
    match found.state:
        case "proved":
            how = "proved outright" if found.is_outright else "proved from its proof"
            return f"its statement is {how}" + f", but {gap}" * bool(gap)
        case "follows":
            return f"its statement follows, but {gap}"
        case "unreached":
            return gap or "the displays of its proof were not shown to add up to its statement"
        case "quoted":
            return "it has no proof here"
    what = "its statement was not read" if found.state == "unread" else "its statement has no display"
    return what + f", and {gap}" * bool(gap)


def _gap_text(gap: Gap, beside: Place) -> str:
    line = line_text(gap.place, beside)
    if gap.outcome == "quoted":
        return f"{_reference(gap.name, gap.place, beside)} is only quoted"
    if gap.outcome == "asserted":
        return f"{line} is only asserted"
    is_early = gap.outcome in ("proved", "follows")
    return f"{line} is used before it is proved" if is_early else f"{line} is {gap.outcome}"


def steps_text(found: Tally) -> str:
    counts = found.steps
    follow = "follows" if counts["follows"] == 1 else "follow"
    parts = [f"{counts['proved']:,} proved"]
    parts += [f"{counts['follows']:,} {follow} from unproved lines"] * bool(counts["follows"])
    for outcome in (*MISTAKES, "suspect", "open", "unread"):
        meant = f" ({found.expected:,} by contradiction)" if outcome == "vacuous" and found.expected else ""
        parts += [f"{counts[outcome]:,} {outcome}{meant}"] * bool(counts[outcome])
    return f"{counted(sum(counts.values()), 'step')}: {', '.join(parts)}"


def displays_text(found: Tally) -> str:
    displays = found.displays
    aside = [f"{displays.skipped:,} skipped"] * bool(displays.skipped)
    aside += [f"{displays.without_relation:,} with no relation"] * bool(displays.without_relation)
    printed = counted(displays.printed, "display") + f" ({', '.join(aside)})" * bool(aside)
    return f"{printed}, {counted(found.givens, 'given')}"


def trusted_results(results: Sequence[Result]) -> dict[Support, list[Place]]:
    """The cited and checked results of .deriv files, each with the displays that rest on it."""
    from pacsym.notes.options import SUFFIXES

    found: dict[Support, list[Place]] = {}
    for result in results:
        for support in result.supports:
            if support.is_trusted and not support.place.file.lower().endswith(SUFFIXES):
                found.setdefault(support, []).append(place_of(result.steps[0]))
    return found


def unchecked_links(results: Sequence[Result]) -> dict[Assumption, list[Place]]:
    links = wording.unchecked_links(results)
    return {link: [place_of(r.steps[0]) for r in results if link in r.unchecked_links] for link in links}
