"""Finds the theorems and proofs that only a heading marks, and gives each theorem its proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pacsym.notes.document.outline import END_OF_PROOF
from pacsym.notes.document.parts import Inline, Item, Part, Reference, Sentence, Word
from pacsym.notes.phrases import part_kinds
from pacsym.notes.sources.math_mode import Display

_LONGEST_TITLE = 24
_PROVABLE = ("theorem", "exercise", "aside", "conjecture")
Child = Part | Sentence


def find_headings(part: Part) -> None:
    """In "**Theorem 2 (Markov).** Let ...", the heading starts a part."""
    children: list[Child] = []
    run_in: Part | None = None
    for child in part.children:
        if isinstance(child, Part):
            find_headings(child)
        heading = _heading(child) if isinstance(child, Sentence) else None
        if heading and not children and heading.kind == part.kind:  # the environment prints its own name
            part.title.items += heading.title.items
            children += heading.children
        elif heading or (isinstance(child, Part) and child.kind != "item"):
            opened = heading or child
            assert isinstance(opened, Part)
            if run_in and opened.kind not in ("proof", END_OF_PROOF):
                children += _overflow(run_in)
            run_in = heading
            children += [opened] * (opened.kind != END_OF_PROOF)
        else:
            (run_in.children if run_in else children).append(child)
    part.children = children + (_overflow(run_in) if run_in else [])


def _heading(sentence: Sentence) -> Part | None:
    first, *rest = sentence.items
    if not (sentence.opens_paragraph and isinstance(first, Word) and first.text[0].isupper()):
        return None
    kind = part_kinds().get(first.text.lower())
    marks = [item.text if isinstance(item, Word) else "" for item in rest[:_LONGEST_TITLE]]
    end = marks.index(":") if ":" in marks else len(rest)
    if not kind or end > _LONGEST_TITLE or not _is_title(rest[:end], kind):
        return None
    body: list[Child] = [Sentence(rest[end + 1 :], True)] if rest[end + 1 :] else []
    return Part(kind, first.start.place, first.text, Sentence(rest[:end]), children=body)


def _is_title(items: Sequence[Item], kind: str) -> bool:
    """A number, a reference, words in brackets; or, of a proof, a few words such as "of Lemma 2"."""
    depth = words = 0
    for item in items:
        mark = item.text if isinstance(item, Word) else ""
        depth += (mark == "(") - (mark == ")")
        is_number = isinstance(item, Inline) and item.nodes[0].kind == "number"
        if isinstance(item, Display):
            return False
        words += not (depth or mark == ")" or is_number or isinstance(item, Reference))
    return words <= 3 * (kind == "proof")


def _overflow(part: Part) -> list[Child]:
    """Cut a statement that no proof ends after the paragraph of its first formula."""
    if part.kind == "proof":
        return []
    for position, child in enumerate(part.children[1:], 1):
        before = part.children[position - 1]
        is_said = isinstance(before, Part) or any(isinstance(item, Inline | Display) for item in before.items)
        if isinstance(child, Sentence) and child.opens_paragraph and is_said:
            rest, part.children = part.children[position:], part.children[:position]
            return rest
    return []


def _parts(part: Part) -> Iterator[Part]:
    yield part
    for child in part.children:
        if isinstance(child, Part):
            yield from _parts(child)


def attach_proofs(root: Part) -> None:
    """A proof is of the theorem that its title or the sentence before it names, or else of the last one."""
    labelled = {label: part for part in _parts(root) if part.kind == "theorem" for label in part.labels}
    for part in _parts(root):
        last: Part | None = None
        for before, child in zip([None, *part.children], part.children, strict=False):
            if not isinstance(child, Part) or child.kind == "note":
                continue
            if child.kind != "proof":
                # A remark may stand between a theorem and its proof.
                keeps = child.kind == "aside" and last and last.kind == "theorem" and not last.proof
                last = last if keeps else child if child.kind in _PROVABLE else None
                continue
            lead = before.items if isinstance(before, Sentence) else []
            cited = [item.label for item in (*child.title.items, *lead) if isinstance(item, Reference)]
            candidates = filter(None, [*map(labelled.get, cited), last])
            if theorem := next((other for other in candidates if other.proof is None), None):
                theorem.proof = child
