"""Reads one display in its context: its roles, its terms, and the setting of each step."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pacsym.errors import Place
from pacsym.language.document import Assumption, Block, Step
from pacsym.language.formulas import parse_hints
from pacsym.language.setting import Doubt, Given, Setting, Theorem
from pacsym.notation.latex import to_latex
from pacsym.notes.context.facts import Fact, FactSource, Kind, Lasts
from pacsym.notes.context.in_force import FactsInForce, Frame
from pacsym.notes.context.letters import FAMILY, Letters, is_symbol, letter_of, letters_in
from pacsym.notes.context.shapes import is_anywhere, placed_by, places_letters
from pacsym.notes.context.surroundings import Surroundings, surroundings_of
from pacsym.notes.displays.chains import find_chains
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.formulas.angles import letters_of_angles
from pacsym.notes.formulas.directives import KEYWORDS, DirectiveLine, lay_out
from pacsym.notes.formulas.foreign import may_be_foreign
from pacsym.notes.phrases import display_words
from pacsym.notes.prose.events import INLINE, LeadIn
from pacsym.notes.prose.moods import GRANTING
from pacsym.notes.sources.math_mode import Display
from pacsym.notes.sources.vocabulary import COUNTING_LETTERS
from pacsym.notes.steps.conventions import counts_in
from pacsym.notes.steps.display_terms import DisplayTerms, read_terms
from pacsym.notes.steps.earlier import IndexEntry, RelationIndex, general_claim
from pacsym.notes.steps.relations import ReadRelation
from pacsym.notes.steps.roles import (
    CLAIMED,
    DEFINITION,
    STATEMENT,
    STEP,
    Roles,
    assign_roles,
    form_of,
    written,
)
from pacsym.notes.steps.settings import SettingBuilder, StepInSetting
from pacsym.notes.steps.typed_terms import with_arrays
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, spell, unbracketed, walk
from pacsym.notes.syntax.separators import is_relation
from pacsym.notes.syntax.symbols import fuse_words
from pacsym.notes.syntax.transposes import primes_as_transposes
from pacsym.terms.claim import LIBRARY_PREFIX, Claim, Hint, UseLemma
from pacsym.terms.logic import chain_summary
from pacsym.terms.term import ONE, Term, free_variables

MAX_DISPLAY_LENGTH = 20_000
_MAX_CHOICES = 3
_OWN_KEYWORDS = ("by", "given")


@dataclass
class EnclosingPart:
    """The theorem-like part that a display is in."""

    kind: str = ""  # empty outside any; `proof` in a proof
    theorem: Theorem | None = None
    names: Sequence[str] = ()
    standing: Sequence[Fact] = ()


@dataclass
class DisplayReading:
    block: Block
    placed: list[StepInSetting] = field(default_factory=list)  # one for each step
    statements: list[IndexEntry] = field(default_factory=list)


@dataclass
class DisplayReader:
    context: FactsInForce
    recall: RelationIndex
    french: bool = False
    takes_customs: bool = True
    may_be_hidden: bool = False  # the sentence being read may not be printed
    speaks_of_matrices: bool = False  # of that sentence too
    choices: list[Fact] = field(default_factory=list)  # the latest definitions of letters that steps had used
    last_values: dict[str, Term] = field(default_factory=dict)  # of the letters chosen in the open proof
    labels_given: set[str] = field(default_factory=set)  # of the definitions and hypotheses
    numbered: int = 0
    names: Counter[str] = field(default_factory=Counter)

    def number(self) -> int:
        self.numbered += 1
        return self.numbered - 1

    def grant(self, fact: Fact, starts_case: bool = False) -> None:
        fact = fact.unsure() if self.may_be_hidden else fact
        is_letter = fact.kind is Kind.DEFINITION and len(fact.head) == 1
        is_choice = is_letter and not self.context.is_new(letter_of(fact.head[0]))
        fact = self.context.add(fact, starts_case)
        self.choices += [fact] * is_choice

    def read(self, lead: LeadIn, holder: EnclosingPart) -> DisplayReading | None:
        """None if it holds no relation."""
        display, place = lead.display, lead.display.start.place
        lines = lay_out([d for d in display.directives if d.keyword not in _OWN_KEYWORDS])
        if display.unread or sum(len(token.text) for token in display.tokens) > MAX_DISPLAY_LENGTH:
            why = display.unread or f"the display has more than {MAX_DISPLAY_LENGTH:,} characters"
            if lead.mood in GRANTING:
                self.context.add(FactSource(place, "a display that is not read").doubt())
            step = Step("show", None, place, unread=why, setting=Setting(self.number()))
            block = Block("theorem", self.name(display), place, steps=(step,), theorem=holder.theorem)
            return DisplayReading(block)
        chains = find_chains(display.tokens, display.environment)
        if not chains:
            return None
        for chain in chains:
            chain.unread = chain.unread or lead.unread
        sides = [side for chain in chains for side in chain.sides]
        primes_as_transposes(sides, self.matrices(sides))
        known = {x for side in sides for x in letters_in(side) if len(x) == 1 and not self.context.is_new(x)}
        annotated = [nodes for line in lines for nodes in line.formulas]
        fuse_words([*sides, *annotated], known.union(*[line.names for line in lines]))
        self.context.notice_angles([written(c.first, c.links) for c in chains], lead.mood == "define")
        roles = assign_roles(chains, lead, self.context, holder.kind)
        self.context.notice_geometry(
            [written(c.first, c.links) for c in chains if roles.of[c.links[0]] == DEFINITION], True
        )
        for fact in roles.facts:
            self.grant(fact, starts_case=True)
        self.context.lapse(_generalised(chains, self.context))
        self.doubt_order(sides, place)
        given = list(self.givens(chains, roles))
        self.labels_given.update(display.labels if given else ())
        block = Block("theorem", self.name(display), place, given=tuple(given), theorem=holder.theorem)
        read = DisplayReading(block)
        if len(given) < len(roles.of):
            read = self.with_steps(read, chains, roles, lines, lead, holder)
        for fact in roles.later:
            self.context.add(fact)
        return read

    def matrices(self, sides: Sequence[Nodes]) -> set[str]:
        letters = {
            node.text for side in sides for node in walk(side) if node.primes and node.kind == "letter"
        }
        letters = {letter for letter in letters if not self.context.visible([letter + "'"], Kind.TYPE)}
        types = self.context.visible(letters, Kind.TYPE)
        return {letter for entry in types if entry.fact.sort == "matrix" for letter in entry.fact.subjects}

    def doubt_order(self, sides: Sequence[Nodes], place: Place) -> None:
        """Where the text speaks of groups or matrices, an undescribed letter need not be a number."""
        of_groups = any(frame.speaks_of_groups for frame in self.context.frames)
        for letter in letters_in([node for side in sides for node in side]) - COUNTING_LETTERS:
            is_in_doubt = of_groups or (self.speaks_of_matrices and letter.isupper())
            if is_in_doubt and re.fullmatch("[A-Za-z]", letter) and not self.context.visible([letter]):
                self.assume_sort(letter, "unordered" if of_groups else "matrix", place, Lasts.PARAGRAPH)

    def assume_sort(self, letter: str, sort: str, place: Place, lasts: Lasts = Lasts.PART) -> None:
        letters = frozenset([letter])
        self.context.add(Fact(Kind.TYPE, place, "", letters, letters, sort=sort, lasts=lasts))

    def name(self, display: Display) -> str:
        name = re.sub(r"\W+", "_", "".join(display.labels[:1])).strip("_")
        if not name.isidentifier():
            kind = INLINE if display.environment == INLINE else "display"
            name = f"{kind}_{name or display.start.place.line}"
        self.names[name] += 1
        return name if self.names[name] == 1 else f"{name}_{self.names[name]}"

    def givens(self, chains: Sequence[Chain], roles: Roles) -> Iterator[Given]:
        for chain in chains:
            for left, link in zip(chain.sides, chain.links, strict=False):
                if (role := roles.of[link]) not in (STEP, STATEMENT):
                    yield Given(self.number(), link.sign.token.place, role, spell(written(left, [link])))

    def with_steps(
        self,
        read: DisplayReading,
        chains: Sequence[Chain],
        roles: Roles,
        lines: Sequence[DirectiveLine],
        lead: LeadIn,
        holder: EnclosingPart,
    ) -> DisplayReading:
        context, block = self.context, read.block
        letters = letters_in([node for chain in chains for node in _all_nodes(chain)])
        choices = [fact for fact in self.choices[-_MAX_CHOICES:] if context.holds(fact)]
        letters = letters.union(*[fact.subjects for fact in choices])
        around = surroundings_of(context, letters, holder.standing)
        choices = [fact for fact in choices if fact in around.definitions]
        found = with_arrays(read_terms(chains, roles.of, lines, around, self.french, choices), around)
        doubts_here = [*self.doubts_of(lead), *roles.doubts]
        if letters_of_angles(*found.formulas) and not display_words.listed("equation").isdisjoint(lead.words):
            doubts_here.append(Doubt(block.place, "it may be an equation for an angle"))
        placer = SettingBuilder(found, around, block.place, doubts_here, holder.standing, self.takes_customs)
        values = {value.name: value for value in found.choices if value and value.op == "defined"}
        self.last_values |= values
        named, hints = _hints(lead, found, self.recall)
        cited = [*lead.labels, *lead.words, *named]
        is_annotated = bool(lead.display.directives)
        given, run = list(block.given), list[StepInSetting]()
        for relation in [*_haves(found, chains[0].links[0]), *found.relations]:
            is_statement = roles.of.get(relation.link) == STATEMENT and relation.step.keyword != "have"
            placed = placer.place_step(relation, self.number())
            placed = replace(placed, held=frozenset(filter(context.holds, placed.doubts)))
            step = placed.step
            assert step.setting
            if is_statement and holder.kind == "theorem":
                context.frame.used.add(CLAIMED + spell(relation.left))
            is_proved_below = holder.kind == "theorem" and bool(holder.theorem and holder.theorem.has_proof)
            if is_statement and not (is_proved_below and roles.is_asserted):
                claim = general_claim(placed) if roles.is_asserted and not placed.floating else None
                reading = Claim(tuple(placed.assumptions), step.formula) if step.formula else None
                given.append(
                    Given(step.setting.number, step.place, STATEMENT, step.setting.written, claim, reading)
                )
            else:
                setting = self.with_earlier(placed, relation.link, cited, values)
                setting = replace(setting, is_statement=is_statement, is_annotated=is_annotated)
                placed = replace(placed, step=replace(step, setting=setting, hints=step.hints or hints))
                read.placed.append(placed)
            continues = bool(run) and run[-1].step.chain == step.chain != 0
            run = [*run * continues, placed] if step.formula else []
            names = [*lead.display.labels, *(holder.names if is_statement else ())]
            names += filter(None, [step.name])
            for record in self.records(run, around, names, is_statement, roles.is_asserted):
                self.recall.add(record)
                read.statements += [record] * is_statement
        self.remember_usage(chains, found, placer, around)
        steps = tuple(placed.step for placed in read.placed)
        premises = {p: None for step in steps if step.setting for p in step.setting.granted}
        formulas = [step.formula for step in steps if step.formula] + [p.formula for p in premises]
        read.block = replace(
            block,
            variables=tuple(free_variables(*formulas)),
            assumptions=tuple({p.formula: Assumption(p.formula, p.place) for p in premises}.values()),
            steps=steps,
            given=tuple(sorted(given, key=lambda item: (item.place.line, item.place.column))),
        )
        return read

    def with_earlier(
        self, placed: StepInSetting, link: Link, cited: list[str], values: dict[str, Term]
    ) -> Setting:
        cited = [*cited, *link.references, *re.findall(r"\w+", link.reason.lower())]
        earlier = self.recall.choose(placed, cited, values) if placed.step.formula else ()
        missing = [f"({label})" for label in link.references if not self.recall.knows(label)]
        if any(e.cited and e.formula is None and e.general is None for e in earlier):
            missing.append("the result that it cites")
        doubts = (*placed.setting.doubts, *(Doubt(placed.step.place, text) for text in missing))
        return replace(placed.setting, earlier=earlier, doubts=doubts)

    def doubts_of(self, lead: LeadIn) -> list[Doubt]:
        """A step that rests on a result which is not at hand may need that result."""
        if any(d.keyword in KEYWORDS and not d.whole_file for d in lead.display.directives):
            return []
        place = lead.display.start.place
        missing = [x for x in lead.labels if x not in self.labels_given and not self.recall.knows(x)]
        reasons = [f"({label})" if label else "a reference to another text" for label in missing]
        reasons += ["it is claimed only for some values"] * (lead.mood == "exists")
        return [*lead.doubts, *(Doubt(place, reason) for reason in reasons)]

    def records(
        self,
        run: Sequence[StepInSetting],
        around: Surroundings,
        names: Sequence[str],
        is_statement: bool,
        is_asserted: bool,
    ) -> Iterator[IndexEntry]:
        """For the last link, and for what the chain says of its two ends so far."""
        is_general = is_statement and is_asserted
        for links in [run[-1:], run] if 1 < len(run) <= 12 else [run[-1:]] if run else []:
            formula = chain_summary([placed.step.formula for placed in links if placed.step.formula])
            if formula is not None:
                letters = frozenset[str]().union(*[placed.letters for placed in links])
                yield IndexEntry(
                    tuple(placed.setting.number for placed in links),
                    formula,
                    links,
                    list(self.context.frames),
                    {letter: self.context.introduced_at(letter) for letter in letters},
                    around.arbitrary,
                    names,
                    is_statement,
                    is_asserted,
                    general=general_claim(links[0]) if is_general and len(links) == 1 else None,
                )

    def remember_usage(
        self, chains: Sequence[Chain], found: DisplayTerms, placer: SettingBuilder, around: Surroundings
    ) -> None:
        """What a display shows of its letters holds for the next ones."""
        frame = self.context.frame
        for relation in found.relations:
            frame.used |= letters_in(relation.nodes, with_families=False) | {form_of(relation.left)}
        counts = counts_in(found.formulas)
        nodes = [node for chain in chains for node in walk(_all_nodes(chain))]
        sorts = [(letter_of(node), "foreign") for node in nodes if node.foreign and node.is_name]
        for chain in chains:
            if is_symbol(chain.first) and may_be_foreign(chain.links[0].right, found.scope):
                sorts += [(letter_of(chain.first[0]), "foreign")] * (chain.links[0].sign.text == "=")
        for variable in free_variables(*found.formulas):
            letter = placer.letter_of.get(variable, "⟦")
            if not letter.startswith("⟦") and variable not in placer.annotated:
                if (values := variable.type.result.value).name == "matrix" and not letter.endswith("("):
                    sorts += [(letter, "vector" if values.sizes[1] is ONE else "matrix")]
                sorts += [(letter, "member")] * letter.endswith(FAMILY)
                sorts += [(letter, "count")] * bool(counts.get(variable))
        for chain in (c for c in chains if is_symbol(c.first) and c.links[0].sign.text == "="):
            name, others = letters_in(chain.first), tuple(sorted(letters_in(chain.links[0].right)))
            if len(name) == 1 and others and name.isdisjoint(others):
                self.context.add(Fact(Kind.TYPE, placer.place, "", name, name, sort="equated", sizes=others))
        known = {(letter, fact.sort) for fact in around.types for letter in fact.subjects}
        for letter, sort in dict.fromkeys(sorts):
            if (letter, sort) not in known:
                self.assume_sort(letter, sort, placer.place)

    def close_proof(self, statement: DisplayReading, proof: Frame) -> Block:
        """The block of a theorem's statement, with the relations of its proof to draw on."""
        steps = []
        for placed in statement.placed:
            step = placed.step
            if step.formula and placed.setting.is_statement:
                own = {variable.name for variable in step.formula.free}
                values = {name: value for name, value in self.last_values.items() if name not in own}
                earlier = self.recall.choose(placed, (), values, proof)
                step = replace(step, setting=replace(placed.setting, earlier=earlier))
            steps.append(step)
        return replace(statement.block, steps=tuple(steps))


def _generalised(chains: Sequence[Chain], context: FactsInForce) -> Letters:
    """The letters that the display lets range afresh, as in "for all x \\ne 0"."""
    ranges: list[Nodes] = [nodes for chain in chains for nodes in chain.all_conditions if is_anywhere(nodes)]
    for link in (link for chain in chains for link in chain.links if not link.reason):
        for remark in link.remarks:  # as in `(x \ne 0)`, unless it only recalls a hypothesis
            nodes = unbracketed(laid_out(remark, link.sign.token.place))
            if places_letters(nodes) and spell(nodes) not in (
                spell(entry.fact.nodes) for entry in context.visible(letters_in(nodes))
            ):
                ranges += [subject.nodes for subject in placed_by(nodes)]
    for nodes in (nodes for chain in chains for nodes in chain.ranges):
        ranges += [subject.nodes for subject in placed_by(nodes)] if is_relation(nodes) else [nodes]
    return letters_in([node for nodes in ranges for node in nodes])


def _all_nodes(chain: Chain) -> list[Node]:
    separator = Node("symbol", ",", chain.links[0].sign.token)
    conditions = [node for nodes in chain.all_conditions for node in (separator, *nodes)]
    return [*written(chain.first, chain.links), *conditions]


def _haves(found: DisplayTerms, link: Link) -> Iterator[ReadRelation]:
    for have in found.annotations.haves:
        variables = {v.name: v for v in have.formula.free}
        place = replace(have.place, column=0)
        hints = parse_hints(have.hints, variables, place) if have.hints.strip() else ()
        step = Step("have", have.formula, have.place, have.name, hints)
        yield ReadRelation(step, Link(link.sign), laid_out(to_latex(have.formula), have.place))


def _hints(lead: LeadIn, found: DisplayTerms, recall: RelationIndex) -> tuple[list[str], tuple[Hint, ...]]:
    """The names of the document's own relations, and the hints for the prover."""
    names, hints = [], list[Hint]()
    variables = {v.name: v for formula in found.formulas for v in formula.free}
    for directive in lead.display.directives:
        if directive.keyword == "by":
            parts = re.split(r",(?![^()]*\))", directive.rest.text)
            names += [part.strip() for part in parts if recall.knows(part.strip())]
            if others := [part for part in parts if not recall.knows(part.strip())]:
                text = ",".join(others).replace(":", "_")
                hints += parse_hints(text, variables, replace(directive.rest.start, column=0))
    return names, (*hints, *(UseLemma(LIBRARY_PREFIX + name) for name in lead.results))
