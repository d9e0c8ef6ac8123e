"""Makes formulas of the hypotheses that the text states."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain

from pacsym.notes.context.facts import Fact, Kind
from pacsym.notes.context.letters import FAMILY, is_indexed, key_of, letter_of, letters_in
from pacsym.notes.context.shapes import Quantifier, keys_of, placed_by
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.formulas.affine import read_affine
from pacsym.notes.formulas.elaboration import apply
from pacsym.notes.formulas.expressions import Parser
from pacsym.notes.formulas.scope import SymbolScope
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, names_in, spell, walk
from pacsym.notes.syntax.separators import has, sides_of, split
from pacsym.notes.syntax.symbols import stem_of
from pacsym.terms.logic import all_of, conjuncts, eq, forall, implies, range_of
from pacsym.terms.substitution import fresh
from pacsym.terms.term import INFINITY, TRUE, Term, app, var
from pacsym.terms.types import INT, REAL

_RUNNING = ("i", "j")  # a hypothesis about `x_i` is meant of each `i`


@dataclass(frozen=True)
class HypothesisReader:
    scope: SymbolScope
    around: Surroundings
    sides: Sequence[Nodes]  # of the display, and of the definitions that it uses

    def read(self, fact: Fact) -> Term:
        with self.scope.may_hold_functions():
            if fact.kind is Kind.TYPE:
                value = Parser(fact.nodes, self.scope).sum()
                return TRUE if value.is_integer or fact.sort == "real" else eq(value, app("floor", value))
            if fact.kind is Kind.INDEPENDENCE and len(fact.nodes) > 1:
                return self.independent_letters(fact.nodes)
            quantifiers = [self.with_range(index, fact.nodes) for index in self.running_indices(fact)]
            quantifiers = [
                q if q.guard or not _indexes(q, fact) else self.with_range(q.letter, fact.nodes)
                for q in (*quantifiers, *fact.quantifiers)
            ]
            is_independence = fact.kind is Kind.INDEPENDENCE
            if not quantifiers or (not is_independence and self.is_only_instance(quantifiers, fact)):
                return self.instance(fact)
            general = self.general(fact, quantifiers)
            has_instance = self.are_free(quantifiers) and fact.kind is Kind.HYPOTHESIS
            return all_of([general, self.instance(fact)]) if has_instance else general

    def are_free(self, quantifiers: Sequence[Quantifier]) -> bool:
        return keys_of(quantifiers) <= set().union(*map(letters_in, self.sides))

    def is_only_instance(self, quantifiers: Sequence[Quantifier], fact: Fact) -> bool:
        """The display writes the members just as the hypothesis does, so no other index is needed."""
        own = {spell([node.without_sup()]) for node in names_in(fact.nodes) if node.sub}
        letters = {letter for letter in fact.letters if letter.endswith(FAMILY)}
        others = [other.nodes for other in self.around.granted if spell(other.nodes) != spell(fact.nodes)]
        sides = [*self.sides, *(nodes for nodes in others if letters_in(nodes) & letters)]
        members = [n for side in sides for n in names_in(side) if n.sub and _family(n) in letters]
        is_summed = any(node.sign in vocabulary.BIG_OPERATORS for side in sides for node in walk(side))
        are_own = bool(members) and all(spell([member.without_sup()]) in own for member in members)
        return self.are_free(quantifiers) and not is_summed and are_own

    def running_indices(self, fact: Fact) -> Iterator[Node]:
        taken = keys_of(fact.quantifiers) | (self.around.arbitrary & fact.letters)
        free, placed = letters_in(fact.nodes), placed_by(fact.nodes)
        if placed and not any(is_indexed(subject.nodes[0]) for subject in placed) and not fact.defines:
            return  # `t \in [t_i, t_{i+1}]` is about one `i`
        for node in walk(fact.nodes):
            for index in walk(node.sub or []) if node.is_name and is_indexed(node) else ():
                runs = index.is_name and (index.text in _RUNNING or fact.defines)
                if runs and key_of(index) in free - taken:
                    taken.add(key_of(index))
                    yield index

    def with_range(self, index: Node, nodes: Nodes) -> Quantifier:
        """The range is that of the family's list, or else that of a sum in the display."""
        members = [node for node in walk(nodes) if node.is_name and spell(node.sub or []) == index.text]
        is_shifted = any(has(node.sub or [], vocabulary.SIGNS) for node in names_in(nodes))
        families = {letter_of(member) for member in members}
        listed = [f.quantifiers[0] for f in self.around.types if f.quantifiers and f.subjects & families]
        ends = [sides_of(quantifier.guard)[0][::2] for quantifier in listed]
        ends += [
            [split(node.sub, ("=",))[0][1], node.sup]
            for side in self.sides
            for node in walk(side)
            if node.sign in (r"\sum", r"\prod") and node.sup and node.sub and has(node.sub, ("=",))
        ]
        ends = [pair for pair in ends if {*_RUNNING, index.text}.isdisjoint(letters_in([*chain(*pair)]))]
        if is_shifted:
            return Quantifier(index, self.from_first_member(index, nodes))
        if not ends:
            return Quantifier(index)
        low, *high = (spell(end) for end in ends[0] if spell(end) != r"\infty")
        return Quantifier(index, laid_out(r" \le ".join([low, index.text, *high]), index.token.place))

    def from_first_member(self, index: Node, nodes: Nodes) -> Nodes:
        """A recurrence starts at the member numbered 0 if the text has one, and otherwise at 1."""
        stems = {stem_of(node) for node in names_in(nodes) if node.sub}
        written = [*self.sides, *(fact.nodes for fact in self.around.granted)]
        members = [n for side in written for n in names_in(side) if stem_of(n) in stems]
        first = 0 if any(spell(member.sub or []) == "0" for member in members) else 1
        shifts = [read_affine(node.sub) for node in names_in(nodes) if node.sub]
        lowest = min((shift.constant for shift in shifts if shift and index.text in shift.keys), default=0)
        return laid_out(rf"{first - lowest} \le {index.text}", index.token.place)

    def instance(self, fact: Fact) -> Term:
        return implies(all_of(self.guard(q) for q in fact.quantifiers), self.formula(fact.nodes))

    def general(self, fact: Fact, quantifiers: Sequence[Quantifier]) -> Term:
        with ExitStack() as stack:
            variables, guards = [], []
            for quantifier in quantifiers:
                is_whole = _indexes(quantifier, fact) or _is_counting(quantifier.guard)
                binding = self.scope.binding(quantifier.letter, INT if is_whole else REAL)
                variables.append(stack.enter_context(binding))
                guards.append(self.guard(quantifier))
            if fact.kind is Kind.INDEPENDENCE:
                return self.independent_family(variables[0], guards[0], fact.nodes)
            body = self.formula(fact.nodes)
        for variable, guard in zip(variables[::-1], guards[::-1], strict=True):
            body = forall(variable, implies(guard, body))
        return body

    def formula(self, nodes: Nodes) -> Term:
        formula = Parser(nodes, self.scope).hypothesis()
        self.scope.equate(formula)
        return formula

    def guard(self, quantifier: Quantifier) -> Term:
        nodes = quantifier.guard
        if not nodes:
            return TRUE
        is_in_brackets = len(nodes) == 3 and nodes[1].sign == r"\in" and nodes[2].opens("[")
        if is_in_brackets and not has(nodes[2].inside, (",", ";")):
            nodes = laid_out(rf"1 \le {spell(nodes[:1])} \le {spell(nodes[2].inside)}", nodes[0].token.place)
        parser = Parser(nodes, self.scope)
        guard = parser.hypothesis()
        index = self.scope.lookup(key_of(quantifier.letter))
        if guard.op == ">=" and guard.args[0] is index:
            guard = app("<=", *guard.args[::-1])
        for part in conjuncts(guard) if isinstance(index, Term) and index.is_integer else ():
            for side in part.args if part.op == "<=" else ():
                parser.integer(side)
        return guard

    def member(self, nodes: Nodes) -> Term:
        parser = Parser(nodes, self.scope)
        if any(fact.sort == "event" and letter_of(nodes[0]) in fact.subjects for fact in self.around.types):
            return apply("indicator", nodes[0], parser.event(nodes, nodes[0]))
        return parser.sum()

    def independent_family(self, index: Term, guard: Term, nodes: Nodes) -> Term:
        """Of an endless family, those members that the display sums are independent."""
        limits = _finite_limits(index, guard)
        if limits is None and nodes[0].sub:
            unlisted = replace(self, around=replace(self.around, types=[]))
            limits = _finite_limits(index, self.guard(unlisted.with_range(nodes[0].sub[0], nodes)))
        if limits is None:
            raise Unreadable("cannot tell how many they are", nodes[0])
        return apply("independent", nodes[0], index, self.member(nodes), *limits)

    def independent_letters(self, nodes: Nodes) -> Term:
        """`X` and `Y` are the first and second members of a family."""
        members = [self.member([node]) for node in nodes]
        index = fresh(var("k", INT), *members)
        parts = [app("indicator", eq(index, n)) * member for n, member in enumerate(members, 1)]
        return apply("independent", nodes[0], index, reduce(Term.__add__, parts), 1, len(nodes))


def _finite_limits(index: Term, guard: Term) -> tuple[Term, Term] | None:
    limits = range_of(app("forall", index, app("implies", guard, TRUE)))
    return limits[:2] if limits and limits[1] is not INFINITY else None


def _family(node: Node) -> str:
    index = replace(node, kind="letter", text="i", sub=None, sup=None, primes=0)
    return letter_of(replace(node, sub=[index]))


def _indexes(quantifier: Quantifier, fact: Fact) -> bool:
    members = filter(is_indexed, names_in(fact.nodes))
    return any(key_of(quantifier.letter) in letters_in(member.sub or []) for member in members)


def _is_counting(guard: Nodes) -> bool:
    return any(n.sign == r"\dots" or (n.detail == r"\mathbb" and n.text in "NZ") for n in walk(guard))
