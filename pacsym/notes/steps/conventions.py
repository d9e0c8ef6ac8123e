"""What goes without saying. A custom is shown with each verdict that takes it, and yields to the text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

from pacsym.notation.text import to_text
from pacsym.notes.arrays.sizes import INVENTED
from pacsym.notes.formulas.angles import letters_of_angles
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.terms.core import core
from pacsym.terms.domains import definedness
from pacsym.terms.logic import all_of, conjuncts, forall, implies, le, lt
from pacsym.terms.shapes import has_matrices, is_matrix, shape_of
from pacsym.terms.term import ONE, TRUE, ZERO, Term, app, free_variables, subterms, var
from pacsym.terms.types import INT, REAL
from pacsym.theories.reals import PI

COUNT = "a count is at least 1"
_ORDERS = ("<", "<=", "=", ">", ">=")
_RANGED = ("sum", "prod", "independent", "maximum", "minimum")
_COUNTS = re.compile(r"[nmN](_\w+)?")
_DEVIATIONS = re.compile(r"sigma(_\w|_[a-z]{3,})?")  # with two indices, it is a covariance
_COVARIANCES = re.compile(r"(⟦\\mathbf\{\\|⟦\\hat\{\\|⟦\\)?Sigma.*")
_SMALL = re.compile(r"(eps|epsilon|varepsilon|delta|alpha|beta|gamma|eta|rho|p|q)(_\w+)?'*")

text_of = lru_cache(maxsize=5_000)(to_text)  # the same premises come with step after step


def is_small_by_custom(variable: Term) -> bool:
    return variable.type.result is REAL and bool(_SMALL.fullmatch(variable.name))


def has_range(variable: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether the text compares the letter itself with a number."""
    about = [hypothesis for hypothesis in hypotheses if variable in hypothesis.free]
    parts = [part for hypothesis in about for part in conjuncts(hypothesis) if part.op in _ORDERS]
    return any(variable in part.args and part.free == {variable} for part in parts)


@lru_cache(maxsize=5_000)
def needs_of(term: Term) -> tuple[Term, ...]:
    """The conditions for it to have a value, less those that a positive base makes idle."""
    return tuple(dict.fromkeys(_plainly(definedness(core(term)))))


def _plainly(needs: Term) -> Iterator[Term]:
    """Each condition on its own, and outside the quantifiers that it has no use for."""
    for need in conjuncts(needs):
        if need.op == "forall":
            x, body = need.args
            guard, body = body.args if body.op == "implies" else (TRUE, body)
            yield from (
                forall(x, implies(guard, part)) if x in part.free else part for part in _plainly(body)
            )
        elif need is not TRUE and not (need.op == "or" and _holds(need.args[0])):
            yield need


def worded(custom: Term) -> str:
    """The full condition for a power to have a value is hard to read."""
    is_of_power = custom.op == "or" and len(custom.args) == 3 and custom.args[0].op == "<"
    base = custom.args[0].args[1] if is_of_power else None
    return f"{text_of(base)} is in the domain of its power" if base else text_of(custom)


def without_repeats(customs: Sequence[tuple[Term, str]]) -> list[tuple[Term, str]]:
    """Beside `0 < x` and `0 < y`, there is no need to say that `y` is not 0 or that `x/y` is positive."""
    positive: set[Term] = set()
    kept = []
    for custom, why in customs:
        signs = list(map(_signed, conjuncts(custom)))
        factors = [factor for sign in signs for factor in (_factors(sign[0]) if sign else [custom])]
        if not all(factor in positive or (factor.op == "num" and factor.value > 0) for factor in factors):
            kept.append((custom, why))
            positive |= {sign[0] for sign in signs if sign and sign[1]}
    return kept


def _signed(condition: Term) -> tuple[Term, bool] | None:
    """What it asks only a sign of, and whether that is positive."""
    if condition.op in ("<", "<=") and condition.args[0] is ZERO:
        return condition.args[1], condition.op == "<"
    if condition.op in (">", ">=", "!=") and condition.args[1] is ZERO:
        return condition.args[0], condition.op == ">"
    return None


@lru_cache(maxsize=5_000)
def has_entropy_term(goal: Term) -> bool:
    """Whether it has `x \\log x`, which is 0 at 0 by convention."""
    products = [part.args for part in subterms(core(goal)) if part.op == "*"]
    pairs = ((left, part) for left, right in products for part in subterms(right))
    return any(part.op == "log" and not left.free.isdisjoint(part.free) for left, part in pairs)


def _holds(sign: Term) -> bool:
    base = sign.args[-1] if sign.op == "<" and sign.args[0] is ZERO else ZERO
    return base.op in ("e", "pi", "exp") or (base.op == "num" and base.value > 0)


def counts_in(formulas: Sequence[Term]) -> dict[Term, int]:
    """The letters at which a sum or a family ends, with the index at which it starts."""
    found: dict[Term, int] = {}
    for part in (part for formula in formulas for part in parts_with(formula, _RANGED)):
        if part.args[2] in (ZERO, ONE):
            low, high = part.args[2:]
            is_one_less = high.op == "-" and high.args[1] is ONE
            count = high.args[0] if is_one_less else high
            if count.op == "var" and any(count in formula.free for formula in formulas):
                found[count] = max(found.get(count, 0), min(int(low.value) + is_one_less, 1))
    return found


@dataclass(frozen=True)
class Conventions:
    goal: Term
    hypotheses: Sequence[Term]
    counts: set[Term]  # as the text shows them to be
    declared: set[Term]  # said to be any number at all
    spoken_of: set[Term]  # the text says something of them
    ranges: dict[Term, tuple[Term, Term]]  # of the families

    def is_open(self, variable: Term) -> bool:
        is_number = variable.type in (INT, REAL)
        is_size = variable.type is INT and variable.name.startswith(INVENTED)
        return (
            is_number
            and not is_size
            and variable not in self.declared
            and not has_range(variable, self.hypotheses)
        )

    def is_named_count(self, variable: Term) -> bool:
        """`m` and `N` also serve for means, margins and constants."""
        is_other = variable in self.spoken_of and variable.type.result is not INT and variable.name[0] != "n"
        return bool(_COUNTS.fullmatch(variable.name)) and not is_other

    def granted(self) -> Iterator[tuple[Term, str]]:
        needs = all_of(needs_of(self.goal))
        each_need = conjuncts(needs)
        counts = counts_in([self.goal, *self.hypotheses]) | dict.fromkeys(self.counts, 1)
        parts = parts_with(self.goal, ("log", "log2", "call"))
        levels = {p.args[0].args[1] for p in parts if p.op in ("log", "log2") and p.args[0].op == "/"}
        indices = {p.args[1]: p.args[0] for p in parts if p.op == "call" and p.args[1:]}
        for count in _counts_of_rows(self.goal):
            places = [var(f"i{n}", INT) for n, _ in enumerate(count.parameters)]
            yield (
                reduce(lambda body, i: forall(i, body), places[::-1], le(1, app("call", count, *places))),
                COUNT,
            )
        for members in dict.fromkeys(part.args[2] for part in parts_with(self.goal, ("sup", "inf"))):
            if members.op == "var" and members in self.goal.free:
                yield app("nonempty", members), "a supremum runs over some members"
        for matrix in filter(_is_square, free_variables(self.goal)):
            if _COVARIANCES.fullmatch(matrix.name):
                yield app("symmetric", matrix), "a covariance matrix is symmetric"
        for variable in filter(self.is_open, free_variables(self.goal, *self.hypotheses)):
            is_divisor = any(need.free == {variable} for need in each_need)
            is_count = is_divisor and variable not in counts and self.is_named_count(variable)
            if is_count or counts.get(variable):
                yield app(">=", variable, 1), COUNT
            elif variable in counts:
                yield app(">=", variable, 0), "a count is not negative"
            elif variable.name == "delta" and variable in levels:
                yield app("and", lt(0, variable), lt(variable, 1)), "a probability level is between 0 and 1"
            elif _DEVIATIONS.fullmatch(variable.name) and variable in needs.free:
                yield app(">", variable, 0), "a standard deviation is positive"
            elif indices.get(variable) in self.ranges:
                low, high = self.ranges[indices[variable]]
                if variable not in low.free | high.free:
                    yield app("and", le(low, variable), le(variable, high)), "an index is in its range"

    def domain(
        self, unknown: Collection[Term], inherited: Term | None, has_prose: bool
    ) -> Iterator[tuple[Term, str]]:
        """To divide by a quantity that pacsym cannot interpret, or to take its logarithm, says that one may.

        A link of a chain takes over its left side from the link before, which has to answer for its value.
        """
        for factor in _positive_factors(self.goal) if has_prose else ():
            if self.is_open(factor) if factor.op == "var" else factor.args[0] in unknown:
                yield (
                    lt(0, factor),
                    "with no range given, a factor under a logarithm or a real power is positive",
                )
        before = needs_of(inherited) if inherited and has_prose else ()
        for need in needs_of(self.goal):
            if need in before and need.free and need.free.isdisjoint(self.declared):
                yield need, "the line before has a value"
            elif not need.free.isdisjoint(unknown):
                yield need, "what is written of an uninterpreted quantity has a value"
            elif _asks_symmetry(need) and not need.free.isdisjoint(self.declared):
                continue
            elif has_prose and (any(map(self.is_open, need.free)) or has_matrices(need)):
                yield need, "where the text gives no range, what is written has a value"

    def presumed(self) -> Iterator[Term]:
        """A counterexample is fair only at the values that such letters usually have."""
        acute = {v for v in letters_of_angles(self.goal) if not v.is_integer}
        for variable in filter(self.is_open, free_variables(self.goal, *self.hypotheses)):
            yield _usual_range(variable, variable in acute)
        squares = [v for v in filter(_is_square, free_variables(self.goal)) if v not in self.declared]
        yield from (app("symmetric", matrix) for matrix in squares)


def _asks_symmetry(need: Term) -> bool:
    return need.op == "same" and any(a.op == "transpose" and a.args[0] in need.args for a in need.args)


def _counts_of_rows(goal: Term) -> list[Term]:
    """The families at whose members a sum ends, as in `\\sum_{j=1}^{n_i}`."""
    ends = [part.args[3] for part in parts_with(goal, ("sum", "prod")) if part.args[2] is ONE]
    heads = [end.args[0] for end in ends if end.op == "call" and end.is_integer]
    return [head for head in dict.fromkeys(heads) if set(head.parameters) == {INT}]


@lru_cache(maxsize=5_000)
def _positive_factors(goal: Term) -> tuple[Term, ...]:
    """Each letter or unknown value that is a factor of such an argument."""
    found: dict[Term, None] = {}
    for part in subterms(core(goal)):
        if part.op == "log" or (part.op == "^" and not part.args[1].is_integer):
            for factor in _factors(part.args[0]):
                if factor.op in ("var", "call") and factor.free <= goal.free and not factor.is_random:
                    found[factor] = None
    return tuple(found)


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op in ("*", "/") else [term]


def _is_square(variable: Term) -> bool:
    return is_matrix(variable) and len(set(shape_of(variable))) == 1


@lru_cache(maxsize=5_000)
def _usual_range(variable: Term, is_acute: bool) -> Term:
    high = ONE if is_small_by_custom(variable) else PI / 2 if is_acute else None
    return app("and", lt(0, variable), lt(variable, high)) if high else app(">", variable, 0)
