"""Why a counterexample to a step may not be one to what its author meant."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pacsym.errors import Place
from pacsym.language.setting import Doubt
from pacsym.notation.latex_names import name_to_latex
from pacsym.notes.context.facts import Fact
from pacsym.notes.context.letters import FAMILY, Letters, is_indexed
from pacsym.notes.context.surroundings import Surroundings
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.notes.steps.display_terms import DisplayTerms
from pacsym.notes.syntax.nodes import Nodes, names_in, walk
from pacsym.notes.syntax.symbols import stem_of
from pacsym.terms.logic import all_of, conjuncts
from pacsym.terms.shapes import has_matrices, size_variables
from pacsym.terms.term import BINDERS, ONE, RELATIONS, Term, free_variables, subterms
from pacsym.terms.types import REAL

_REAL_ONLY = ("<", "<=", ">", ">=", "abs", "sqrt", "log")


@dataclass
class DoubtFinder:
    found: DisplayTerms
    around: Surroundings
    place: Place  # of the display
    doubts: Sequence[Doubt]  # from the sentence that holds it
    standing: Sequence[Fact] = ()  # these bear on it whatever they mention

    @cached_property
    def letter_of(self) -> dict[Term, str]:
        pairs = self.found.scope.found("key")
        return {v: key.replace("_{#1}", FAMILY).removesuffix("(") for v, key in pairs}

    @cached_property
    def annotated(self) -> set[Term]:
        scope, assumptions = self.found.scope, self.found.annotations.assumptions
        declared = {meaning for meaning in scope.declared.values() if isinstance(meaning, Term)}
        return declared.union(*[assumption.formula.free for assumption, _ in assumptions])

    def may_be_complex(self, goal: Term) -> bool:
        """An identity of algebra holds for complex numbers too, but no other step need do."""
        said = self.around.arbitrary | {self.letter_of.get(v) for v in self.annotated}
        has_unit = any(map(_is_real_i, goal.free)) and "i" not in said
        if not has_unit or has_matrices(goal):  # there, `x^i` is an iterate
            return False
        return bool(parts_with(goal, _REAL_ONLY))

    def doubted(self, goal: Term, reach: Letters, hypotheses: Sequence[Fact]) -> Iterator[Fact]:
        annotated = {key for v in self.annotated for key in (name_to_latex(v.name), self.letter_of.get(v))}
        stems = reach | {letter.removesuffix(FAMILY) for letter in reach}
        is_annotated = any(not whole_file for _, whole_file in self.found.annotations.assumptions)
        optional = [fact for fact in (*self.around.asserted, *self.around.presumed) if fact.subjects & reach]
        read = [fact for fact in (*hypotheses, *optional) if fact in self.found.facts]
        unread = [fact for fact in read if not self.found.formula_of(fact)]
        unread += [fact for fact in hypotheses if self.is_of_one_member(fact, goal)]
        for fact in (*self.around.doubts, *unread):
            is_about_all = not (fact.subjects or is_annotated)
            if (fact.subjects & stems) - annotated or fact in self.standing or is_about_all:
                yield fact

    def is_of_one_member(self, fact: Fact, goal: Term) -> bool:
        """`\\eta_t > 0` is read of one `t`, and may be meant of the other members that the step has."""
        formula = self.found.formula_of(fact)
        indexed = {stem_of(n) for n in names_in(fact.nodes) if is_indexed(n)}
        if formula is None or fact.defines or not indexed or any(p.op in BINDERS for p in subterms(formula)):
            return False
        others = set(parts_with(goal, ("var", "call"))).difference(parts_with(formula, ("var", "call")))
        keys = [self.letter_of.get(part.args[0] if part.args else part, "") for part in others]
        return any("_" in key and key.partition("_")[0] in indexed for key in keys)

    def paired_indices(self, goal: Term) -> Iterator[Doubt]:
        """Beside `p_{21}`, `p_{2j}` is an entry of a table."""
        members = [part.args for part in parts_with(goal, ("call",)) if len(part.args) == 2]
        products = [(head, at.args[0]) for head, at in members if at.op == "*"]
        rows = {(head, int(factor.value)) for head, factor in products if factor.op == "num"}
        if any((head, at.value // 10) in rows for head, at in members if at.op == "num"):
            yield Doubt(self.place, "a subscript may be two indices side by side")

    def of_objects(self, goal: Term, hypotheses: Sequence[Term]) -> Iterator[Doubt]:
        """What was chosen in reading vectors, derivatives and suprema, and may not be meant."""
        letters = {v: self.letter_of.get(v, "") for v in free_variables(goal, *hypotheses)}
        arrays = {v: letter for v, letter in letters.items() if v.type.result.value.name == "matrix"}
        named = self.around.letters_by_sort()["named"] - self.around.arbitrary
        said = self.around.letters_by_sort(only_written=True)["matrix"] - named
        for variable, letter in arrays.items():
            name, is_matrix = name_to_latex(variable.name), variable.type.result.value.sizes[1] is not ONE
            if is_matrix and self.around.has_prose and letter not in said and variable not in self.annotated:
                yield Doubt(self.place, f"${name}$ may be a special matrix")
            if re.match(r"\\[a-z]+\{\d\}", name):
                yield Doubt(self.place, f"nothing says what the entries of ${name}$ are")
            if (plain := letter.replace(r"\mathbf{", "")[:-1]) in letters.values() and letter.startswith(
                r"\mathbf"
            ):
                yield Doubt(self.place, f"${name}$ and ${plain}$ may be the same")
            if any(other.startswith(letter + "_") for v, other in letters.items() if v not in arrays):
                yield Doubt(self.place, f"nothing ties ${name}$ to its entries")
        if parts_with(goal, ("operator_norm",)) and self.found.scope.found("norm"):
            yield Doubt(self.place, "another norm of matrices may be meant")
        derivatives = [
            p
            for p in subterms(goal)
            if p.op == "gradient" or (p.op == "defined" and p.name.startswith("d_d"))
        ]
        if any(len(part.free) > 1 for part in derivatives) or (
            derivatives and "'" in "".join(self.found.scope.found("derivative"))
        ):
            yield Doubt(self.place, "another letter may depend on the variable of the derivative")
        sums = [part.args for part in parts_with(goal, ("+", "-"))] if derivatives else []
        if any(
            first in derivatives and first.free & rest.free and rest not in derivatives
            for first, rest in sums
        ):
            yield Doubt(self.place, "the derivative may take in the terms after it")
        for extreme in parts_with(goal, ("sup", "inf")) if self.found.scope.found("everywhere") else ():
            uses = [part for part in subterms(extreme.inside[0]) if extreme.bound[0] in part.args]
            if extreme.inside[0] in extreme.bound or any(part.op != "call" for part in uses):
                yield Doubt(
                    self.place, f"nothing says what ${name_to_latex(extreme.bound[0].name)}$ runs over"
                )

    def of_bars(self, goal: Term, written: Nodes) -> Iterator[Doubt]:
        has_bars = any(node.opens(r"\lvert") for node in walk(written))
        if has_bars and parts_with(goal, ("det",)) and parts_with(goal, ("<", "<=", ">", ">=")):
            yield Doubt(self.place, "bars around a matrix may be a norm, and not its determinant")

    def floating(self, goal: Term, stated: Sequence[Term]) -> Iterator[Doubt]:
        """A letter that the text never describes, and that is on one side only, is some given quantity."""
        relation = goal.args[1] if goal.op == "implies" else goal
        powers = [p for p in parts_with(goal, ("exp", "^")) if p.op == "exp" or p.args[0].op == "e"]
        if any(_is_real_i(v) and v not in self.annotated for power in powers for v in power.free):
            yield Doubt(self.place, "$i$ may be the imaginary unit")
        if any(v.name.partition("_")[0] == "I" and v not in self.annotated for v in goal.free):
            yield Doubt(self.place, "$I$ may be the identity matrix")
        if relation.op not in (*RELATIONS, "same"):
            return
        left, right = relation.args
        conditions = all_of([*stated, *goal.args[:1] * (goal is not relation)])
        if left.op == "var" and right.args and left not in right.free:
            tied = [part.free for part in conjuncts(conditions) if left in part.free]
            if self.around.has_prose and all(len(letters) == 1 for letters in tied):
                yield Doubt(self.place, f"it may choose ${name_to_latex(left.name)}$, or solve for it")
        one_sided = (left.free ^ right.free).difference(size_variables([relation]))
        if not self.around.has_prose:
            one_sided &= {left} if relation.op in ("=", "same") else set()
        named = self.around.letters_by_sort()["named"]
        said = self.around.arbitrary.union(*[f.subjects for f in self.around.types if f.text]) - named
        written = self.around.letters_by_sort(only_written=True)
        said |= (
            written["vector"]
            | written["matrix"]
            | {size for fact in self.around.types if fact.sort != "equated" for size in fact.sizes}
        )
        described = self.annotated | conditions.free
        for variable in free_variables(*(one_sided - described)):
            letter = self.letter_of.get(variable)
            if letter and letter not in said and not variable.name.startswith("⟦"):
                yield Doubt(self.place, f"nothing says what ${name_to_latex(variable.name)}$ is")


def _is_real_i(variable: Term) -> bool:
    return variable.name == "i" and variable.type.result is REAL
