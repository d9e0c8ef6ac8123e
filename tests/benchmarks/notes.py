"""Counts the steps of some notes by outcome and by cause: python -m tests.benchmarks.notes PATH..."""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

from pacsym.checker.documents import check_documents
from pacsym.checker.settings import Settings
from pacsym.errors import InputError
from pacsym.notation.latex_names import quantity_source
from pacsym.notation.text import to_text
from pacsym.notes.options import SUFFIXES, Options
from pacsym.notes.reader import read_notes
from pacsym.report.tally import MISTAKES, outcome_of, tally

ROWS = ("proved", "follows", "suspect", "accused", "open", "unread")
# The first pattern that fits a named quantity gives its cause.
QUANTITIES = {
    "a supremum or an argmin": r"\\(sup|inf|max|min)\b|arg",
    "a derivative": r"\\(partial|nabla)|\\frac\{(\\mathrm\{)?d|'",
    "an integral or a limit": r"\\(int|lim)",
    "a sum over a set": r"\\(sum|prod|bigcup|bigcap)",
    "a conditional or subscripted mean": r"\\(Pr|mathbb\{[EP]\}|mathrm\{(Var|Cov)\})",
    "another norm, or a function of matrices": r"\\(lVert|langle|top|det)|\^\{(\\mathrm\{)?T|\^\{-1",
    "a law, or a mean over one": r"\\sim|law",
    "a set": r"\\mathrm\{(set|indices)\}",
    "an unknown function, or a density": r"",
}
DOUBTS = {
    "a letter that nothing describes": r"nothing says what",
    "a letter with no stated range": r"nothing says whether",
    "a rounded decimal": r"once rounded",
    "a theorem's statement": r"theorem's statement",
    "it may need the earlier displays": r"earlier displays",
    "words that were not understood": r"",
}


def first_match(patterns: dict[str, str], texts: list[str]) -> str:
    return next(name for name, pattern in patterns.items() if any(re.search(pattern, text) for text in texts))


def row_of(step) -> str:
    outcome = outcome_of(step)
    return outcome if outcome not in MISTAKES else "open" if step.is_expected else "accused"


def cause_of(step) -> str:
    row, sources = row_of(step), [quantity_source(quantity.name) for quantity in step.step.quantities]
    if row == "unread":
        return re.sub(
            r" \(line .*|;.*", "", re.sub(r"'.*'|\$.*\$|^.{12,}?(?= (is|has) )", "…", step.step.unread)
        )
    if row == "accused":
        return step.verdict
    if row in ("proved", "follows"):
        roles = {premise.role for premise in step.follows_from or step.premises}
        used = next(
            (r for r in ("statement", "display", "definition", "hypothesis", "custom") if r in roles), ""
        )
        return f"with a {used}" if used else "with nothing from the text"
    if step.is_expected:
        return "the end of a proof by contradiction"
    if any(sources):
        return first_match(QUANTITIES, [source for source in sources if source])
    if sources:
        return "an unknown function, or a density"
    if step.suspect:
        return first_match(DOUBTS, [doubt.text for doubt in step.suspect.doubts] or [""])
    return step.outcome.reason[:70] or "no proof and no counterexample"


def describe(step) -> str:
    place, formula = step.step.place, step.step.formula
    lines = [f"{row_of(step)} {place.file}:{place.line}: {to_text(formula) if formula else step.step.unread}"]
    lines += [f"    {taken.role}, line {taken.place.line}: {taken.text}" for taken in step.premises]
    lines += [f"    not understood: {doubt.text}" for doubt in (step.suspect.doubts if step.suspect else ())]
    return "\n".join(lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, fromfile_prefix_chars="@")
    parser.add_argument("paths", nargs="+", type=Path, help="files or folders; @FILE lists them, one a line")
    parser.add_argument("--main", type=Path, help="the book that they are chapters of")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--steps", type=Path, help="write each step there, with its premises")
    arguments = parser.parse_args()
    paths = [file for path in arguments.paths for file in (sorted(path.rglob("*")) or [path])]
    start, documents = time.perf_counter(), []
    for path in (path for path in paths if path.suffix.lower() in SUFFIXES):
        try:
            documents.append(read_notes(path, Options(main=arguments.main)))
        except InputError as error:
            print(f"refused: {error}")
    included = {file.resolve() for d in documents for file in d.files if file.resolve() != d.path.resolve()}
    documents = [d for d in documents if arguments.main or d.path.resolve() not in included]
    settings = Settings(jobs=arguments.jobs, cache=False, suggest=False, keep_proofs=False)
    results = check_documents(documents, settings)
    steps, total = [step for result in results for step in result.steps], tally(results, documents)
    causes = defaultdict(Counter)
    for step in steps:
        causes[row_of(step)][cause_of(step)] += 1
    print(
        f"{len(documents)} files, {total.displays.printed} displays"
        f" ({total.displays.without_relation} with no relation), {len(steps)} steps, {total.givens} givens,"
        f" {time.perf_counter() - start:.0f} s"
    )
    for row in ROWS:
        print(f"{causes[row].total():6} {causes[row].total() / max(len(steps), 1):6.1%}  {row}")
        for cause, count in causes[row].most_common(10):
            print(f"{count:18}  {cause}")
    if arguments.steps:
        arguments.steps.write_text("".join(describe(step) + "\n" for step in steps), encoding="utf-8")
    return int(not steps)


if __name__ == "__main__":
    sys.exit(main())
