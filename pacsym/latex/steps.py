"""From the chains of a display to the steps and assumptions of a theorem."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from pacsym.errors import InputError
from pacsym.language.document import Assumption, Block, Step
from pacsym.language.limits import MAX_DEPTH
from pacsym.latex import qualifiers, vocabulary
from pacsym.latex.chains import Chain, Link, find_chains
from pacsym.latex.displays import Display
from pacsym.latex.expressions import Parser, read_number
from pacsym.latex.formulas import joined_by, read_formula, read_hypothesis
from pacsym.latex.hypotheses import Hypotheses, Line, lay_out
from pacsym.latex.layout import NATURAL
from pacsym.latex.nodes import Node, Nodes, Unreadable, has, spell, walk
from pacsym.latex.operators import sums_from_zero
from pacsym.latex.scope import Scope, Usage
from pacsym.latex.symbols import fuse_words, keys_in, mark_vectors
from pacsym.terms.logic import all_of, eq, implies
from pacsym.terms.term import Term, app, free_variables, subterms

MAX_DISPLAY_LENGTH = 20_000
_MAX_READINGS = 8


@dataclass(frozen=True)
class _Read:
    """A side or a relation: its term or why it has none, and the notes on its reading."""

    term: Term | None
    why: str = ""
    notes: tuple[str, ...] = ()


def read_display(display: Display, name: str, french: bool = False) -> Block:
    lines = lay_out(display.directives)
    place = display.start.place
    if sum(len(token.text) for token in display.tokens) > MAX_DISPLAY_LENGTH:
        why = f"the display has more than {MAX_DISPLAY_LENGTH:,} characters"
        return Block("theorem", name, place, steps=(Step("show", None, place, unread=why),))
    chains = find_chains(display.tokens, display.environment)
    sides = [side for chain in chains for side in (chain.first, *(link.right for link in chain.links))]
    formulas = sides + [nodes for line in lines for nodes in line.formulas]
    fuse_words(formulas, {name for line in lines for name in line.names})
    mark_vectors(formulas, {key for line in lines for key in line.declared_keys})
    writes_ln = any(node.detail == NATURAL for side in sides for node in walk(side))
    written = set().union(*map(keys_in, sides)) if lines else set()
    from_zero = sums_from_zero(sides)
    usage = Usage()
    for _ in range(_MAX_READINGS):
        reading = _Reading(Scope(usage, {}, french, from_zero, writes_ln), lines, written)
        for number, chain in enumerate(chains, 1):
            reading.add_chain(chain, number)
        usage = reading.scope.next_usage()
        if usage == reading.scope.usage:
            return reading.block(name, display)
    why = "cannot tell which of its letters are numbers, functions or random variables; declare them"
    steps = tuple(replace(step, formula=None, unread=why) for step in reading.steps)
    return Block("theorem", name, place, steps=steps)


@dataclass
class _Reading:
    scope: Scope
    lines: Sequence[Line]
    written: set[str]
    steps: list[Step] = field(default_factory=list)
    definitions: list[Assumption] = field(default_factory=list)
    defined: set[Term] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.hypotheses = Hypotheses(self.scope, self.written)
        try:
            self.hypotheses.read(self.lines)
        except Unreadable as error:
            raise InputError(f"in this '% pacsym:' line, {error.cause}", error.place) from None

    def read(self, reading: Callable[[], Term]) -> _Read:
        mark = len(self.scope.log)
        try:
            term = reading()
            if term.depth > MAX_DEPTH:
                raise RecursionError
        except RecursionError:
            return _Read(None, "the formula is too long or too deeply nested")
        except Unreadable as error:
            self.scope.take_back(mark)
            return _Read(None, f"{error.cause} (line {error.place.line}, column {error.place.column})")
        return _Read(term, notes=tuple(self.scope.found("note", mark)))

    def side(self, nodes: Nodes, sign: Node) -> _Read:
        return self.read(lambda: read_number(nodes, self.scope, sign))

    def add_chain(self, chain: Chain, number: int) -> None:
        if any(link.sign.text in vocabulary.ARROWS for link in chain.links):
            self.add_implications(chain, number)
            return
        if any(has(link.right, (r"\vee",)) for link in chain.links[:-1]):  # alternatives are one claim
            last = replace(chain.links[-1], sign=chain.links[0].sign)
            self.add_step("show", self.statement(chain, last.sign), chain, last, 0)
            return
        left = self.side(chain.first, chain.links[0].sign)
        if not chain.first:
            left = _Read(None, "the chain starts with a relation sign; its left side is not in this display")
        for link in chain.links:
            right = self.side(link.right, link.sign)
            if not self.defines(link, left, right, chain):
                self.add_step("calc", _relation(link.sign, left, right), chain, link, number)
            left = right

    def add_implications(self, chain: Chain, number: int) -> None:
        """In `A \\implies B \\implies C` each arrow is a step, and `A` is only a premise."""
        parts = [Chain(chain.first)]
        arrows = [link for link in chain.links if link.sign.text in vocabulary.ARROWS]
        for link in chain.links:
            if link in arrows:
                parts.append(Chain(link.right))
            else:
                parts[-1].links.append(link)
        if not chain.first and not parts[0].links:  # the premise is in the prose
            arrows, parts = arrows[1:], parts[1:]
            if not arrows and parts[0].links:
                self.add_chain(replace(chain, first=parts[0].first, links=parts[0].links), number)
        statements = [self.statement(part, chain.links[0].sign) for part in parts] if arrows else []
        for arrow, left, right, part in zip(arrows, statements, statements[1:], parts[1:], strict=False):
            formula = left.term and right.term and joined_by(arrow.sign, left.term, right.term)
            read = _Read(formula, left.why or right.why, left.notes + right.notes)
            last = part.links[-1] if part.links else arrow
            self.add_step("show", read, chain, replace(last, sign=arrow.sign), 0)

    def statement(self, part: Chain, beside: Node) -> _Read:
        for sign in (link.sign for link in part.links if link.sign.text in vocabulary.NOT_CHECKABLE):
            if sign.text != r"\in":
                return _relation(sign, _Read(None), _Read(None))
        nodes = [*part.first, *(node for link in part.links for node in (link.sign, *link.right))]
        return self.read(lambda: read_formula(Parser(nodes, self.scope), nodes, beside))

    def defines(self, link: Link, left: _Read, right: _Read, chain: Chain) -> bool:
        """`x := ...` claims nothing. Where it names a new quantity, the display's steps may use it."""
        sign = link.sign
        if sign.text not in vocabulary.DEFINING:
            return False
        orders = (
            [(right, left)] if sign.text == "=:" else [(left, right), (right, left)][: 1 + bool(sign.detail)]
        )
        for name, value in ((name.term, value.term) for name, value in orders):
            if (
                name
                and value
                and (name.op == "var" or (name.op == "call" and all(a.op == "var" for a in name.args)))
            ):
                head = name.args[0] if name.args else name
                taken = free_variables(value, *(definition.formula for definition in self.definitions))
                self.scope.equate(eq(name, value))
                if head in self.defined or chain.conditions or link.conditions or link.restricted:
                    # One case of a definition, or one of two values, does not hold throughout the display.
                    self.definitions = [d for d in self.definitions if head not in d.formula.args[0].free]
                    self.scope.record("quantity", head)
                elif head not in taken and head.sort != "int" and (head.is_random or not value.is_random):
                    self.definitions.append(Assumption(eq(name, value), sign.token.place))
                self.defined.add(head)
                return True
        return not (left.term and right.term)

    def add_step(self, keyword: str, read: _Read, chain: Chain, link: Link, number: int) -> None:
        why = chain.unread or link.unread or read.why
        formula, notes = None if why else read.term, list(read.notes)
        conditions = []
        for nodes in chain.conditions + link.conditions if formula else []:
            condition = self.read(partial(read_hypothesis, Parser(nodes, self.scope), nodes, nodes[0]))
            conditions += [condition.term] if condition.term else []
            notes += (
                condition.notes
                if condition.term
                else [f"the condition {spell(nodes)} could not be read, and is not used"]
            )
        notes += [f"the remark {remark} is neither checked nor assumed" for remark in link.remarks]
        if qualifiers.exclude_one_another(conditions):
            formula, why = None, "its conditions exclude one another; give each case its own formula"
        formula = formula and implies(all_of(conditions), formula)
        step = Step(keyword, formula, link.sign.token.place, chain=number, unread=why)
        loses_condition = len(conditions) < len(chain.conditions + link.conditions)
        if formula and (chain.restricted or link.restricted or loses_condition):
            notes.append("what is written beside it may restrict its letters, and is not assumed")
            step = replace(step, quantities=tuple(free_variables(formula)))
        self.steps.append(replace(step, notes=tuple(dict.fromkeys(notes))) if formula else step)

    def block(self, name: str, display: Display) -> Block:
        formulas = [step.formula for step in self.steps if step.formula]
        given = [assumption for assumption, _ in self.hypotheses.assumptions] + self.definitions
        stated = [assumption.formula for assumption in given]
        related = _connected(formulas, stated)
        local = {assumption for assumption, whole_file in self.hypotheses.assumptions if not whole_file}
        assumptions = [a for a in given if a in local or not a.formula.free or a.formula.free & related]
        variables = free_variables(*formulas, *(assumption.formula for assumption in assumptions))
        facts = [fact for fact in self.scope.found("fact") if fact.free <= set(variables)]
        assumptions += [Assumption(fact, display.start.place) for fact in facts]
        quantities = set(self.scope.found("quantity")) | self.results(formulas, stated)
        stray = [a for a in given if a in local and a.formula.free and not a.formula.free & related]
        notes = [f"the assumption on line {a.place.line} is about nothing in this display" for a in stray]
        for family, member in self.families_with_stray_members([*stated, *formulas]):
            quantities.add(family)
            notes.append(f"{member} is one number here; for all of them, start the hypothesis with \\forall")
        steps = [self.finished(step, quantities, stated, notes) for step in self.steps]
        return Block(
            "theorem", name, display.start.place, "", "", tuple(variables), tuple(assumptions), tuple(steps)
        )

    def families_with_stray_members(self, formulas: Sequence[Term]) -> list[tuple[Term, str]]:
        """`a_i \\ge 0`, outside the sum over `i`, is meant of each `a_i` but read of one."""
        used = set(free_variables(*formulas))
        keys = [(variable, key) for variable, key in self.scope.found("key") if variable in used]
        return [
            (family, key)
            for family, pattern in keys
            if pattern in self.scope.usage.families
            for variable, key in keys
            if not variable.parameters and key.startswith(pattern.partition("#")[0])
        ]

    def results(self, formulas: Sequence[Term], stated: Sequence[Term]) -> set[Term]:
        """In `w = ...` with no other word of `w`, the prose says what `w` is: it is not any number at all."""
        subjects = set()
        for formula in formulas:
            subject = formula.args[0]
            if formula.op == "=" and subject.op == "var" and subject not in self.scope.declared.values():
                others = [*stated, formula.args[1], *(other for other in formulas if other is not formula)]
                subjects |= {subject} - set(free_variables(*others))
        return subjects

    def finished(
        self, step: Step, quantities: set[Term], stated: Sequence[Term], notes: Sequence[str]
    ) -> Step:
        if step.formula is None:
            return step
        guessed = {variable for variable, _ in self.scope.found("key") if not variable.name.startswith("⟦")}
        own = [variable for variable in free_variables(step.formula) if variable in guessed]
        under_means = _NOTHING.union(
            *(part.free for part in subterms(step.formula) if part.op in ("Pr", "given", "E"))
        )
        readings = {
            "integers": [v for v in own if v.sort == "int"],
            "random": [v for v in own if v.sort == "random"],
            "constants": [v for v in own if v.sort in ("real", "int") and v in under_means],
        }
        sorts = [
            f"read as {kind}: {', '.join(v.name for v in found)}" for kind, found in readings.items() if found
        ]
        related = _connected([step.formula], stated) & quantities | set(step.quantities)
        return replace(step, notes=(*step.notes, *sorts, *notes), quantities=tuple(free_variables(*related)))


_NOTHING: frozenset[Term] = frozenset()


def _relation(sign: Node, left: _Read, right: _Read) -> _Read:
    if sign.text in vocabulary.NOT_CHECKABLE:
        return _Read(None, f"{sign.text} {vocabulary.NOT_CHECKABLE[sign.text]}, which is not checkable")
    if left.term is None or right.term is None:
        return _Read(None, right.why or left.why)
    if not sign.is_bare:
        return _Read(None, f"cannot read the relation {spell([sign])}")
    return _Read(
        app(vocabulary.COMPARISONS.get(sign.text, "="), left.term, right.term), notes=left.notes + right.notes
    )


def _connected(formulas: Iterable[Term], assumptions: Sequence[Term]) -> set[Term]:
    """The variables of the formulas, and those that assumptions tie to them."""
    variables = set(free_variables(*formulas))
    while more := {v for a in assumptions if a.free & variables for v in a.free} - variables:
        variables |= more
    return variables
