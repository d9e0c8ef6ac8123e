"""Walks the tree of some notes in reading order, and gives a block for each display."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pacsym.errors import InputError
from pacsym.language.document import Block, Document
from pacsym.language.reader import read_document
from pacsym.language.setting import DisplayCounts, Theorem
from pacsym.notes.context.facts import Fact, FactSource, Kind, Lasts
from pacsym.notes.context.in_force import FactsInForce, Frame, Stated
from pacsym.notes.context.letters import letters_in
from pacsym.notes.context.shapes import Subject
from pacsym.notes.document.headings import attach_proofs, find_headings
from pacsym.notes.document.outline import read_outline
from pacsym.notes.document.parts import Inline, Part, Sentence, Word, quoted
from pacsym.notes.options import DEFAULTS, Options
from pacsym.notes.phrases import PROPERTY, meanings, settings
from pacsym.notes.prose.events import INLINE, NEUTRAL, LeadIn, Transition
from pacsym.notes.prose.logarithms import gives_a_base
from pacsym.notes.prose.moods import CONDITIONS
from pacsym.notes.prose.sentence_reader import read_sentence
from pacsym.notes.prose.tagging import NOT_COMMUTING, Tagger, says_absurd
from pacsym.notes.sources.math_mode import Directive, Display
from pacsym.notes.sources.opening import open_notes
from pacsym.notes.sources.tokens import read_source
from pacsym.notes.steps.display_reader import DisplayReader, DisplayReading, EnclosingPart
from pacsym.notes.steps.earlier import RelationIndex

_MAIN_FILE = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_LENGTH_OF_AN_ARGUMENT = 12  # sentences, from "suppose" to "a contradiction"
_STATING = (Kind.HYPOTHESIS, Kind.INDEPENDENCE, Kind.DOUBT)


def read_notes(path: Path, options: Options = DEFAULTS) -> Document:
    """Read a file of notes, and the files that it includes."""
    expander, tokens = open_notes(path, options.encoding, options.main)
    root, annotations = read_outline(str(path), expander, tokens)
    find_headings(root)
    attach_proofs(root)
    reader = _NotesReader(expander.french, options.prose)
    reader.children(root)
    return Document(
        path,
        tuple(reader.blocks[n] for n in sorted(range(len(reader.blocks)), key=reader.order.__getitem__)),
        tuple(map(_used, annotations.uses)),
        DisplayCounts(reader.printed, reader.skipped, reader.without_relation),
        tuple(expander.files.read),
        tuple(annotations.strays),
    )


def read_many(paths: Sequence[Path], options: Options = DEFAULTS) -> dict[Path, Document]:
    """A file that a main file includes is read only there, where its macros are known."""
    is_main = {path: bool(_MAIN_FILE.search(read_source(path, options.encoding).text)) for path in paths}
    documents: dict[Path, Document] = {}
    included: set[Path] = set()
    for path in sorted(paths, key=lambda path: not is_main[path]):
        if path.resolve() not in included:
            documents[path] = read_notes(path, options)
            if is_main[path] or not options.main:
                included |= {file.resolve() for file in documents[path].files} - {path.resolve()}
    return {path: document for path, document in documents.items() if path.resolve() not in included}


def _is_standing(part: Part) -> bool:
    """Whether what it says holds after it, as an assumption does, or a section on the setting."""
    words = [item.text.lower() for item in part.title.items if isinstance(item, Word)]
    is_setting = part.kind == "section" and len(words) <= 4 and not settings().isdisjoint(words)
    return is_setting or part.kind == "assumption"


def _used(directive: Directive) -> Document:
    place = directive.rest.start
    name = re.fullmatch(r'"([^"]+)"', directive.rest.text)
    if not name:
        raise InputError("cannot read this 'use'", place, 'write it like use "lemmas.deriv"')
    path = Path(place.file).parent / name[1]
    if not path.is_file():
        raise InputError(f"cannot find the file '{name[1]}'", place)
    return read_document(path)


@dataclass
class _Statement:
    """A theorem or an exercise that has been read, for its proof to go back into."""

    frame: Frame
    theorem: Theorem | None
    displays: dict[int, DisplayReading] = field(default_factory=dict)  # by their positions among the blocks
    conclusions: list[list[Stated]] = field(default_factory=list)  # what was in force at each
    granted: list[Stated] = field(default_factory=list)
    lapsed: list[Stated] = field(default_factory=list)

    def hide(self, is_hidden: bool) -> None:
        """Its own proof may not use it."""
        for record in (record for read in self.displays.values() for record in read.statements):
            record.is_hidden = is_hidden


class _NotesReader:
    def __init__(self, french: bool, prose: bool) -> None:
        self.prose = prose
        self.context, self.tagger = FactsInForce(), Tagger()
        self.displays = DisplayReader(self.context, RelationIndex(self.context), french)
        self.blocks: list[Block] = []
        self.order: list[tuple[int, int]] = []  # a "where" display is read before the one that it explains
        self.sentences = 0
        self.positions: dict[int, int] = {}  # in the sentence being read, by the identity of a first token
        self.printed = self.skipped = self.without_relation = 0
        self.holder = EnclosingPart()
        self.statement: _Statement | None = None  # the one being read
        self.proofs: dict[Part, _Statement] = {}
        self.carried = NEUTRAL  # the mood of the sentence that leads to a list
        self.steps_read = 0
        self.nouns: dict[str, Subject] = {}  # the families that this section has named in words

    def children(self, part: Part) -> None:
        depth, mood, carried = len(self.context.frames), NEUTRAL, self.carried
        absurd = [isinstance(child, Sentence) and says_absurd(child.items) for child in part.children]
        for position, child in enumerate(part.children):
            if isinstance(child, Sentence):
                ends_absurdly = any(absurd[position : position + _LENGTH_OF_AN_ARGUMENT])
                mood, carried = self.sentence(child, carried, depth, ends_absurdly), NEUTRAL
            else:
                self.carried = mood if child.kind == "item" else NEUTRAL
                self.part(child)
        self.close_cases(depth)

    def close_cases(self, depth: int) -> None:
        while len(self.context.frames) > depth:
            self.context.close()

    def part(self, part: Part) -> None:
        outer, statement, steps_before = self.holder, self.statement, self.steps_read
        proved = self.proofs.pop(part, None)
        if proved:
            self.enter_proof(proved)
        frame = self.context.open(part.kind)
        self.nouns = {} if part.kind == "section" else self.nouns
        frame.is_supposed, frame.is_unproved = bool(self.carried), part.kind == "theorem" and not part.proof
        if part.kind not in ("section", "item", "box"):
            self.hold(part, frame, proved)
        self.title(part)
        self.children(part)
        if self.statement and self.statement is not statement:
            self.end_statement(self.statement)
        if self.statement and part.kind == "item":  # its proof may be about any of its items
            self.statement.lapsed += [entry for entry in frame.entries if entry.kind in _STATING]
        # A list of hypotheses is no list of cases.
        is_supposed = part.kind == "item" and self.steps_read == steps_before and not part.title.items
        frame.is_supposed |= (is_standing := _is_standing(part))
        self.context.close(merges=is_supposed or is_standing)
        if proved:
            self.leave_proof(proved, frame)
        self.holder, self.statement = outer, statement

    def hold(self, part: Part, frame: Frame, proved: _Statement | None) -> None:
        title = quoted(part.title.items)
        theorem = proved.theorem if proved else self.holder.theorem
        if part.kind == "theorem":
            number, _, words = title.partition("(") if "(" in title else ("", "", title)
            words = words.removesuffix(")").replace("$", "") if words.strip("$ 0123456789.") else ""
            heading = part.name + f" ({words})" * bool(words.strip("… )"))
            name = "".join(part.labels[:1]) or (words if words.strip("… )") else str(part.place.line))
            theorem = Theorem(name, heading, part.place, part.proof is not None)
        # "By Markov" cites the theorem whose title has that name.
        names = [i.text.lower() for i in part.title.items if isinstance(i, Word) and i.text.istitle()]
        self.holder = EnclosingPart(part.kind, theorem, [*part.labels, *self.tagger.proper_names(names)])
        self.statement = _Statement(frame, theorem) if part.kind == "theorem" or part.proof else None
        if self.statement and part.proof:
            self.proofs[part.proof] = self.statement
        self.displays.labels_given.update(part.labels if part.kind == "definition" else ())
        self.carried = "suppose" if part.kind == "assumption" else NEUTRAL

    def title(self, part: Part) -> None:
        """A heading such as "The case $p = 1/2$" may restrict all that is under it."""
        for item in part.title.items if self.prose else ():
            if isinstance(item, Inline) and letters_in(item.nodes) and len(item.nodes) > 2:
                author = FactSource(item.start.place, quoted(part.title.items))
                self.context.add(author.doubt(letters_in(item.nodes)))

    def end_statement(self, statement: _Statement) -> None:
        """Its proof may take only what was in force at each of its conclusions."""
        standing = statement.conclusions or [self.context.in_force(statement.frame)]
        in_force = set(standing[0]).intersection(*standing[1:])
        late = self.context.in_force(statement.frame)
        for entry in dict.fromkeys([*standing[0], *statement.frame.entries]):
            is_granted = entry in in_force or (entry in late and entry.kind in (Kind.DEFINITION, Kind.TYPE))
            is_claim = entry.kind is Kind.ASSERTION and statement.theorem is not None
            (statement.granted if is_granted and not is_claim else statement.lapsed).append(entry)

    def enter_proof(self, statement: _Statement) -> None:
        self.context.reopen(statement.frame, statement.granted, statement.lapsed)
        self.displays.last_values = {}
        statement.hide(True)

    def leave_proof(self, statement: _Statement, proof: Frame) -> None:
        for position, read in statement.displays.items():
            self.blocks[position] = self.displays.close_proof(read, proof)
        statement.hide(False)
        self.context.close()

    def sentence(self, sentence: Sentence, mood: str, depth: int, ends_absurdly: bool) -> str:
        context = self.context
        self.sentences += 1
        self.positions = {id(item.start): position for position, item in enumerate(sentence.items)}
        self.displays.may_be_hidden = sentence.may_be_hidden
        if not self.prose:
            for item in sentence.items:
                if isinstance(item, Display):
                    self.display(LeadIn(item))
            return NEUTRAL
        phrases = self.tagger.phrases(sentence.items)
        self.displays.speaks_of_matrices = any(
            p.kind == PROPERTY and meanings()[p.name].sort == "matrix" for p in phrases
        )
        context.frame.speaks_of_groups |= any(phrase.name == NOT_COMMUTING for phrase in phrases)
        inlines = [item.nodes for item in sentence.items if isinstance(item, Inline)]
        introduces = any(phrase.kind in ("define", "introduce", "choose") for phrase in phrases)
        context.notice_angles(inlines, introduces, any(phrase.name == "degrees" for phrase in phrases))
        context.notice_geometry(inlines, introduces, {phrase.name for phrase in phrases})
        context.frame.gives_a_base |= gives_a_base(sentence.items) or gives_a_base(sentence.footnoted)
        for phrase in (phrase for phrase in phrases[:6] if phrase.name == "modular"):  # "we work modulo 7"
            context.add(FactSource(phrase.place, quoted(sentence.items[:40])).doubt())
        if sentence.opens_paragraph and not mood:
            context.expire(Lasts.PARAGRAPH)
        elif not mood:
            context.expire(Lasts.CLAUSE if phrases[0].name == "then" else Lasts.SENTENCE)
        if phrases[0].kind in CONDITIONS:
            context.reset(Lasts.CASE, spent_only=True)
        if ends_absurdly and not context.frame.by_contradiction and any(p.kind == "suppose" for p in phrases):
            self.turn(Transition("contradiction"), depth)
        context.time += 1
        context.frame.has_prose |= any(isinstance(item, Word) for item in sentence.items)
        reading = read_sentence(phrases, context.is_new, self.nouns, mood, self.holder.kind == "theorem")
        self.doubt_footnotes(sentence)
        for event in reading.events:
            if isinstance(event, Fact):
                self.displays.grant(event, starts_case=not reading.adds)
            elif isinstance(event, Transition):
                self.turn(event, depth)
            else:
                self.display(event)
        self.doubt_footnotes(sentence)  # again, since the sentence may have introduced their letters
        context.displays += reading.concludes and isinstance(sentence.items[-1], Inline)
        if self.statement and reading.concludes and self.holder.kind == "theorem":
            self.conclude(self.statement)
        return reading.mood

    def doubt_footnotes(self, sentence: Sentence) -> None:
        """A footnote grants nothing, but it may restrict the letters that it mentions."""
        for inline in (item for item in sentence.footnoted if isinstance(item, Inline)):
            if letters := letters_in(inline.nodes):
                author = FactSource(inline.start.place, f"a footnote on {quoted([inline])}")
                self.context.add(author.doubt(letters))

    def conclude(self, statement: _Statement) -> None:
        if len(statement.conclusions) < 50:
            statement.conclusions.append(self.context.in_force(statement.frame))

    def turn(self, turn: Transition, depth: int) -> None:
        context = self.context
        if turn.kind in ("reset", "general", "otherwise"):
            self.leave_case(turn, depth)
        elif turn.kind == "case":
            self.close_cases(depth)
            context.open("case")
        elif turn.kind == "absurd":
            self.close_cases(depth if context.frame.by_contradiction else len(context.frames))
        elif turn.kind == "afresh":
            context.lapse(turn.letters)
        elif turn.kind == "undefine":
            context.undefine(turn.letters)
        elif turn.kind == "contradiction":
            context.open("case").by_contradiction = True
        elif turn.kind == "end":
            context.expire(Lasts.SENTENCE)
        elif turn.kind == "keep":
            context.keep(turn.letters)
        elif turn.kind == "retract":
            context.retract(turn.letters, turn.meaning)
        else:
            context.logarithm = "log2"

    def leave_case(self, turn: Transition, depth: int) -> None:
        """What follows may be about the opposite case, which nothing states."""
        context, cue = self.context, turn.kind
        ended = context.reset()
        if cue == "general":
            context.generalise(is_outright=turn.meaning == "lifted")
        if not context.frame.by_contradiction:
            self.close_cases(depth)
        for fact in [*ended, *context.reset()][-24:] if cue == "otherwise" else ():
            text = f"the opposite of {fact.text}"
            context.add(replace(fact.as_doubt(), text=text, lasts=Lasts.SUPPOSITION))

    def display(self, lead: LeadIn) -> None:
        context, is_printed = self.context, lead.display.environment != INLINE
        self.printed += is_printed
        if any(directive.keyword == "skip" for directive in lead.display.directives):
            self.skipped += 1
            return
        # A statement holds under all its hypotheses, and a contradiction may come from any.
        frames = [frame for frame in context.frames if frame.by_contradiction]
        if self.statement and self.holder.kind == "theorem":
            frames += context.frames[context.frames.index(self.statement.frame) :]
        standing = [e.fact for frame in frames for e in context.in_force(frame)[-24:] if e.kind in _STATING]
        read = self.displays.read(lead, replace(self.holder, standing=standing))
        context.time += 1
        if read is None:
            self.without_relation += is_printed
            return
        has_claim = bool(read.block.steps) or any(given.role == "statement" for given in read.block.given)
        context.displays += has_claim
        self.steps_read += has_claim
        if self.statement and has_claim and self.holder.kind == "theorem":
            self.statement.displays[len(self.blocks)] = read
            self.conclude(self.statement)
        self.blocks.append(read.block)
        self.order.append((self.sentences, self.positions[id(lead.display.start)]))
