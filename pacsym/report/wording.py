"""The sentences that describe outcomes and results, for the terminal and for pages alike."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from pacsym.errors import Place
from pacsym.language.document import Assumption, Step
from pacsym.notation.latex import to_latex
from pacsym.notation.text import to_text
from pacsym.report.trace import trace_lines
from pacsym.terms.core import core
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term, subterms
from pacsym.terms.types import TYPE

if TYPE_CHECKING:
    from pacsym.checker.verdicts import Outcome, Result, RunResult, StepResult, Support, Witness

WIDTH = 110
_MEANS_NOTE = "the expectations written are assumed to exist"
_SUPREMA_NOTE = "the suprema and infima written are assumed finite, and over nonempty sets"
_GRADIENTS_NOTE = "an unknown function whose gradient is written is assumed differentiable everywhere"
_NOTES = {"has_sup": _SUPREMA_NOTE, "differentiable": _GRADIENTS_NOTE}
_WHY_UNDEFINED = {
    "inverse": "the matrix is singular",
    **dict.fromkeys(("lambda_min", "lambda_max"), "the matrix is not symmetric"),
    **dict.fromkeys(("eigenvalue", "eigenvector"), "it needs a symmetric matrix, and an index in range"),
    **dict.fromkeys(("entry", "matrix_entry", "unit"), "an index is out of range"),
    "gradient": "the function is not differentiable everywhere",
    "subgradient": "the function is not convex",
    "project": "the set must be convex, closed and nonempty",
}
_ROW = r"\[[-\d][-\d/.e, ]*\]"
LISTED_MATRIX = re.compile(rf"(?<![\w')\]])(\[{_ROW}(?:, {_ROW})*\]|{_ROW})")  # but not the index of z[1]


def printable(text: str) -> str:
    """The text with its control characters spelt out, so that a file cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


def shortened(text: str, width: int = WIDTH) -> str:
    return text if len(text) <= width else text[: width - 3].rstrip() + "..."


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def step_text(step: Step) -> str:
    return "" if step.formula is None else to_text(step.formula)


def existence_notes(*outcomes: Outcome) -> list[str]:
    claims = [outcome.theorem.claim for outcome in outcomes if outcome.theorem]
    return granted_by([formula for claim in claims for formula in (*claim.assumptions, claim.goal)])


def result_existence_notes(result: Result) -> list[str]:
    return existence_notes(*[step.outcome for step in result.steps])


def granted_by(formulas: Iterable[Term]) -> list[str]:
    """A sentence for each kind of thing that writing the formulas takes for granted."""
    parts = [part for part in subterms(*map(core, formulas)) if part.op in OPERATORS]
    granted = [fact for part in parts for fact in OPERATORS[part.op].granted(*part.args)]
    return sorted({_NOTES.get(fact.op, _MEANS_NOTE) for fact in granted})


def why_undefined(part: Term) -> str:
    """To follow "has no value". Nothing where the reason is plain, as for a division."""
    return f": {_WHY_UNDEFINED[part.op]}" if part.op in _WHY_UNDEFINED else ""


def point_text(values: Mapping[str, str], spelt: Callable[[str], str] = str) -> str:
    """A function's table names the function itself, and holds commas of its own, as a matrix does."""
    tables = {name for name, value in values.items() if value.startswith(f"{name}(")}
    parts = [value if name in tables else f"{spelt(name)} = {value}" for name, value in values.items()]
    return ("; " if tables or any(map(LISTED_MATRIX.search, values.values())) else ", ").join(parts)


def hypotheses_text(hypotheses: Sequence[Term]) -> str:
    """As in "n is an integer and 0 < eps < 1"."""
    texts: list[str] = []
    lower = None  # the hypothesis before, if it is a lower bound
    for hypothesis in hypotheses:
        subject, other = hypothesis.args[0], hypothesis.args[-1]
        if hypothesis.op == "=" and other.op == "floor":
            texts.append(f"{to_text(subject)} is an integer")
        elif lower and lower.args[0] is subject and hypothesis.op[0] == "<":
            texts[-1] = f"{to_text(lower.args[1])} {lower.op.replace('>', '<')} {to_text(hypothesis)}"
        else:
            texts.append(to_text(hypothesis))
        lower = hypothesis if hypothesis.op[0] == ">" else None
    return " and ".join(texts)


def kind_of_failure(step: StepResult) -> str:
    """`wrong`, `hypotheses` (it holds once more is assumed), `open` or `unread`."""
    suggestion = step.outcome.suggestion
    stated = {v for assumption in step.claim.assumptions for v in assumption.free} if step.claim else set()
    if suggestion and all(_goes_without_saying(hypothesis, stated) for hypothesis in suggestion):
        return "hypotheses"
    return step.verdict if step.verdict in ("open", "unread") else "wrong"


def _goes_without_saying(hypothesis: Term, stated: set[Term]) -> bool:
    """A wrong step too holds on some narrow range. What prose leaves out is signs, 1 and orders."""
    if hypothesis.op not in ("<", "<=", ">", ">="):
        return True
    low, high = hypothesis.args if hypothesis.op[0] == "<" else hypothesis.args[::-1]
    if not high.free:
        limits = ("1",) if low.free <= stated else ("1", "0.5", "1/2")
        return not low.is_integer and to_text(high) in limits
    return bool(low.free) or to_text(low) in ("0", "1", "-1")


def lines_to_paste(step: StepResult) -> list[str]:
    """The comments that add a step's missing hypotheses to LaTeX or Markdown notes."""
    lines = []
    for hypothesis in step.outcome.suggestion if step.step.setting else ():
        subject = hypothesis.args[0] if hypothesis.args else hypothesis
        if hypothesis.op == "=" and hypothesis.args[1].op == "floor" and subject.op == "var":
            lines.append(f"pacsym: let ${to_latex(subject)}$ : int")
        else:
            lines.append(f"pacsym: assume ${to_latex(hypothesis)}$")
    return [as_comment(line, step.step.place) for line in lines]


def as_comment(line: str, place: Place) -> str:
    from pacsym.notes.options import MARKDOWN_SUFFIXES

    return f"<!-- {line} -->" if place.file.lower().endswith(MARKDOWN_SUFFIXES) else f"% {line}"


def evidence(outcome: Outcome, shown: Term | None = None) -> list[str]:
    """The lines that say why a claim was not proved. A formula that is `shown` already is not repeated."""
    lines = []
    if outcome.verdict == "vacuous":
        lines.append("the assumptions contradict one another, so the claim says nothing")
    if outcome.reason:
        lines.append(outcome.reason)
    if witness := outcome.witness:
        lines += _at_point("counterexample" if outcome.verdict == "refuted" else "at", witness)
    if outcome.verdict == "open" and not outcome.reason:
        tried = f"no counterexample in {counted(outcome.points_tried, 'point')}"
        tried = tried if outcome.points_tried else "no point could be tried"
        lines.append(f"no proof was found, and {tried}")
    if outcome.tightest and outcome.tightest.values:
        lines += _at_point("tightest point" if outcome.points_tried else "such as", outcome.tightest)
    if outcome.stuck_on is not None and outcome.stuck_on is not shown:
        lines.append(f"not proved: {to_text(outcome.stuck_on)}")
    if outcome.suggestion:
        lines.append("holds if " + hypotheses_text(outcome.suggestion))
    if outcome.trace:
        lines += trace_lines(outcome.trace)
    return lines


def _at_point(label: str, witness: Witness) -> list[str]:
    lines = [f"{label}: {point_text(witness.values)}"] if witness.values else []
    lines += table_lines(witness)
    if witness.matrix:
        lines.append(f"{to_text(witness.matrix[0])} is {witness.matrix[1]}")
    if witness.undefined_part is not None:
        lines.append(f"{to_text(witness.undefined_part)} has no value{why_undefined(witness.undefined_part)}")
    elif witness.left and witness.right:
        names = map(to_text, witness.relation.args) if witness.relation else ("left side", "right side")
        sides = zip(names, (witness.left, witness.right), strict=True)
        lines += [f"{side} is {value}" for side, value in sides if side not in (value, *witness.values)]
    return lines


def table_lines(witness: Witness) -> list[str]:
    if not witness.table:
        return []
    rows = [list(witness.table[0]), *(list(row.values()) for row in witness.table)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def run_text(run: RunResult) -> str:
    if run.outcome is None:
        return f"{run.run.check}: {run.reason}"
    if run.outcome.holds:
        return f"{run.run.check}: {counted(run.outcome.cases, 'case')}, {run.outcome.size}"
    return f"{run.run.check} fails: {run.outcome.failing_case}"


def support_names(supports: Iterable[Support]) -> str:
    return ", ".join(f"{support.name} ({support.kind})" for support in supports)


def link_text(link: Assumption) -> str:
    return f"{to_text(link.formula)} from {', '.join(link.modelled_on)}"


def unchecked_links(results: Iterable[Result]) -> list[Assumption]:
    return list(dict.fromkeys(link for result in results for link in result.unchecked_links))


def result_counts(results: Sequence[Result]) -> Counter[str]:
    """How many results passed with each verdict (`errata` apart), and how many are `open` or `failed`."""
    passed = [r.verdict if r.kind != "erratum" else "errata" for r in results if r.status == "passed"]
    return Counter([*passed, *(result.status for result in results if result.status != "passed")])


def summary(results: Sequence[Result]) -> str:
    counts = result_counts(results)
    resting = sum(r.verdict == "proved" and r.status == "passed" and bool(r.rests_on) for r in results)
    parts = [f"{counts['proved']:,} proved"]
    if resting:
        parts[0] += f" ({resting:,} of them from cited or checked results)"
    labels = {"checked": "checked up to a size", "cited": "cited"}
    labels |= {"errata": "erratum confirmed" if counts["errata"] == 1 else "errata confirmed"}
    labels |= {"open": "open", "failed": "failed"}
    parts += [f"{counts[key]:,} {label}" for key, label in labels.items() if counts[key]]
    steps = counted(sum(len(result.steps) for result in results), "step")
    text = f"{counted(len(results), 'result')}, {steps}: {', '.join(parts)}"
    if links := unchecked_links(results):
        behind = counted(sum(bool(result.unchecked_links) for result in results), "result")
        text += f"; {counted(len(links), 'unchecked link')}, behind {behind}"
    return text


def declarations(variables: Iterable[Term]) -> list[str]:
    """Types and sizes come first, since the others may mention them."""
    variables = list(variables)
    mentioned = {T for variable in variables for T in variable.type.free}
    ordered = sorted(variables, key=lambda v: v.type is not TYPE and v not in mentioned)
    return [f"{v.name} : {v.type}" for v in ordered]
