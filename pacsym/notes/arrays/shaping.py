"""Gives each part of a formula its shape, once the kind of each letter is chosen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pacsym.notes.arrays.arithmetic import Arithmetic, Shaped, by_operator
from pacsym.notes.arrays.guesses import letters_of
from pacsym.notes.arrays.sizes import SCALAR, Clash, Kind
from pacsym.notes.formulas.marks import as_map, mark_of, parameter_for
from pacsym.terms.core import core
from pacsym.terms.term import OUTCOME_BINDERS, RELATIONS, Term, app, subterms, var
from pacsym.terms.types import function_type

# The argument whose shape is that of the whole.
_PASSING = {
    **dict.fromkeys(("neg", "E", "apply", "iid", "support", "set"), 0),
    **dict.fromkeys(("sum", "sum_over", "mean_over", "map"), 1),
}
_OVER_A_RANGE = ("sum_over", "prod_over", "mean_over", "chance", "sup", "inf")
_OF_ANY_SHAPE = ("forall", "independent", "finite", "card", "nonempty", "has_mean")


@dataclass
class Shaping(Arithmetic):
    identities: Mapping[Term, Term | None] = field(default_factory=dict)  # each with its size, if written
    active: Collection[Term] = ()  # a part with none of these variables stays as it is
    flattened: set[Term] = field(default_factory=set)  # numbers, where the notation is that of arrays
    wishes: dict[Term, Kind] = field(default_factory=dict)  # to be granted unless a product asks otherwise
    arguments: defaultdict[tuple[Term, int], list[Shaped]] = field(default_factory=lambda: defaultdict(list))
    versions: defaultdict[Term, set[Term]] = field(default_factory=lambda: defaultdict(set))  # of each letter

    def shaped(self, term: Term) -> Shaped:
        if letters_of(term).isdisjoint(self.active):
            return Shaped(term, SCALAR, lambda: term)
        try:
            return self.compound(term)
        except Clash as clash:
            clash.part = clash.part or term
            raise

    def marked(self, term: Term) -> Shaped:
        raise NotImplementedError

    def compound(self, term: Term) -> Shaped:
        if term in self.identities:
            return self.identity(term, self.identities[term])
        if term.op == "var":
            return self.letter(term)
        if term.op == "call":
            return self.marked(term) if mark_of(term) else self.call(term)
        if term.op == "defined":
            return self.defined(term)
        parts = list(map(self.shaped, term.args))
        if term.op in RELATIONS:
            return self.relation(term, parts[0], parts[1], term.op)
        rules = {"+": self.sum, "-": self.sum, "*": self.product, "/": self.quotient, "^": self.power}
        return rules[term.op](term, *parts) if term.op in rules else self.operator(term, parts)

    def letter(self, term: Term) -> Shaped:
        shape = self.sizes.of(term)

        def build() -> Term:
            typed = var(term.name, self.with_values(term.type, shape))
            self.versions[term].add(typed)
            return typed

        return Shaped(term, shape, build)

    def call(self, term: Term) -> Shaped:
        head, parts = term.args[0], list(map(self.shaped, term.args[1:]))
        for position, part in enumerate(parts):
            self.arguments[head, position].append(part)
        shape = self.sizes.of(head)

        def build() -> Term:
            arguments = [part.build() for part in parts]
            pairs = zip(arguments, head.parameters, strict=True)
            parameters = tuple(old if new.type.is_number else parameter_for(new) for new, old in pairs)
            typed = self.function(
                head.name, function_type(parameters, self.with_values(head.type.result, shape))
            )
            self.versions[head].add(typed)
            return app("call", typed, *arguments)

        return Shaped(term, shape, build)

    def defined(self, term: Term) -> Shaped:
        arguments = list(map(self.shaped, term.args[1:]))
        if term.name in ("Var", "Cov") and not all(part.shape.is_number for part in arguments):
            pair = (arguments[0], arguments[-1])
            if pair[0].shape.is_number or pair[1].shape.is_number:
                self.agree(*pair, "{} and {} have no covariance")
            for part in pair:
                if not self.fits((part.shape.columns, SCALAR.columns)):
                    raise self.clash("{} has no covariance", part)
            shape = pair[0].shape._replace(columns=pair[-1].shape.rows)
            return Shaped(term, shape, by_operator("cross_covariance", pair[0], pair[-1]))
        parts = [self.shaped(term.args[0]), *arguments]
        return Shaped(term, parts[0].shape, lambda: term.with_args(tuple(part.build() for part in parts)))

    def operator(self, term: Term, parts: Sequence[Shaped]) -> Shaped:
        op, values = term.op, parts
        if op in _OVER_A_RANGE or op == "in":
            self.agree(parts[0], parts[-1], "{} is taken from a set whose members are each {}")
            values = parts[1:-1]
        if op == "map":
            return Shaped(term, parts[1].shape, lambda: as_map(parts[0].build(), parts[1].build()))
        if op in _PASSING and all(self.is_number(part) for part in values[2:]):
            return Shaped(term, parts[_PASSING[op]].shape, by_operator(op, *parts))
        if op == "abs" and parts[0].shape.is_matrix and self.is_square(parts[0]):
            return Shaped(term, SCALAR, by_operator("det", *parts))
        if op in _OF_ANY_SHAPE or all(map(self.is_number, values)):
            return Shaped(term, SCALAR, by_operator(op, *parts))
        array = next(part for part in values if not part.shape.is_number)
        if any(part.op in OUTCOME_BINDERS for part in subterms(core(term))) and term.is_random:
            raise self.clash("it takes {} where only a number is read", array)
        if term.bound:  # such as a product of matrices, or the limit of a vector
            body = self.shaped(as_map(term.bound[0], term.inside[0]))
            limits = [part for part in parts[2:] if part.source.op != "oo"]
            return self.uninterpreted(
                term, rf"\mathrm{{{op.replace('_', ' ')}}}", [body, *limits], array.shape
            )
        return self.uninterpreted(term, rf"\mathrm{{{op}}}", parts, SCALAR if op == "abs" else array.shape)
