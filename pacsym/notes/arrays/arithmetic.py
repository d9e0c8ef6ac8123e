"""The shapes of sums, products, powers and relations, and the operators that these stand for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.language.matrices import by_shapes
from pacsym.notation.latex_names import quantity_name
from pacsym.notes.arrays.guesses import (
    exposed,
    is_capital,
    is_number_by_custom,
    is_transposing,
    likeliest_array,
)
from pacsym.notes.arrays.sizes import COLUMN, MATRIX, SCALAR, SINGLE, Clash, Kind, Revise, Shape, Size, Sizes
from pacsym.notes.formulas.marks import parameter_for
from pacsym.terms.logic import forall_in
from pacsym.terms.shapes import matrix_type, shape_of
from pacsym.terms.substitution import fresh
from pacsym.terms.term import ONE, ZERO, Term, app, var
from pacsym.terms.types import INT, REAL, Type, function_type, random_of
from pacsym.theories.matrices import MAX_EXPONENT


class Shaped(NamedTuple):
    """A part as it was first read. It can be built only once all sizes are known."""

    source: Term
    shape: Shape
    build: Callable[[], Term]


def by_operator(op: str, *parts: Shaped) -> Callable[[], Term]:
    def build() -> Term:
        chosen, arguments = by_shapes(op, [part.build() for part in parts])
        return app(chosen, *arguments)

    return build


@dataclass
class Arithmetic:
    kinds: Mapping[Term, Kind]
    sizes: Sizes
    numbers: set[Term]  # the letters that are used as only numbers are
    unknowns: set[Term] = field(default_factory=set)  # the functions that stand for what is not interpreted
    coefficients: set[Term] = field(default_factory=set)  # the letters read as numbers beside an array
    _functions: dict[str, list[Type]] = field(default_factory=dict)

    def type_of(self, shape: Shape) -> Type:
        return REAL if shape.is_number else matrix_type(*map(self.sizes.term, shape))

    def function(self, name: str, sort: Type) -> Term:
        """A name that serves at several types, as `p` does for densities, is one function for each."""
        sorts = self._functions.setdefault(name, [])
        sorts += [sort] * (sort not in sorts)
        number = sorts.index(sort)
        return var(quantity_name(f"{name.strip('⟦⟧')}^{{[{number + 1}]}}") if number else name, sort)

    def unknown(self, name: str, arguments: tuple[Term, ...], values: Type) -> Term:
        head = self.function(name, function_type(tuple(map(parameter_for, arguments)), values))
        self.unknowns.add(head)
        return app("call", head, *arguments)

    def uninterpreted(self, term: Term, name: str, parts: Sequence[Shaped], shape: Shape) -> Shaped:
        def build() -> Term:
            values = term.type.value if term.is_formula else self.type_of(shape)
            return self.unknown(quantity_name(name), tuple(part.build() for part in parts), values)

        return Shaped(term, shape, build)

    def with_values(self, sort: Type, shape: Shape) -> Type:
        """The type of a letter, a function, a set or a law whose values have this shape."""
        if shape.is_number:
            return sort
        if sort is REAL:
            return self.type_of(shape)
        last = self.with_values(sort.parts[-1], shape)
        return random_of(last) if sort.name == "random" else Type(sort.name, (*sort.parts[:-1], last))

    def clash(self, words: str, *parts: Shaped) -> Clash:
        return Clash(words.format(*[self.sizes.described(part.shape) for part in parts]))

    def fits(self, *pairs: tuple[Size, Size]) -> bool:
        try:
            self.sizes.unify(*pairs)
        except Clash:
            return False
        return True

    def is_number(self, part: Shaped) -> bool:
        return self.fits(*[(size, SINGLE) for size in part.shape])

    def is_square(self, part: Shaped) -> bool:
        return self.fits(part.shape)

    def agree(self, one: Shaped, other: Shaped, words: str) -> tuple[Shaped, Shaped]:
        """Both, with one shape."""
        if one.shape.is_matrix and other.shape.is_column and _is_image_of_zero(one.source):
            return self.zeros(other.shape), other
        if other.shape.is_matrix and one.shape.is_column and _is_image_of_zero(other.source):
            return one, self.zeros(one.shape)
        if one.shape.is_number != other.shape.is_number:
            plain, array = (one, other) if one.shape.is_number else (other, one)
            if plain.source is ZERO:
                zero = self.zeros(array.shape)
                return (zero, other) if plain is one else (one, zero)
            if letter := likeliest_array(plain.source, self.kinds, self.numbers):
                is_lone = sum(1 for _ in exposed(plain.source)) == 1
                raise Revise({letter: array.shape.kind if is_lone or not is_capital(letter) else MATRIX})
        if not self.fits(*zip(one.shape, other.shape, strict=True)):
            raise self.clash(words, one, other)
        return one, other

    def sum(self, term: Term, one: Shaped, other: Shaped) -> Shaped:
        one, other = self.agree(one, other, "{} and {} cannot be added")
        return Shaped(term, one.shape, by_operator(term.op, one, other))

    def zeros(self, shape: Shape) -> Shaped:
        return Shaped(ZERO, shape, lambda: app("zero", *map(self.sizes.term, shape)))

    def product(self, term: Term, left: Shaped, right: Shaped) -> Shaped:
        if left.shape.is_number or right.shape.is_number:
            number, array = (left, right) if left.shape.is_number else (right, left)
            if not array.shape.is_number:
                self._beside_an_array(number, array, is_right=number is right)
            return Shaped(term, array.shape, by_operator("*", left, right))
        if not self.fits((left.shape.columns, right.shape.rows)):
            raise self.clash("{} cannot multiply {}", left, right)
        shape = Shape(left.shape.rows, right.shape.columns)
        return Shaped(term, shape, by_operator("row_times" if shape.is_number else "times", left, right))

    def _beside_an_array(self, number: Shaped, array: Shaped, is_right: bool) -> None:
        """The wider reading: a capital is a matrix, and what follows a row or a matrix is a vector."""
        for letter in exposed(number.source):
            if letter in self.numbers or letter in self.kinds:
                continue
            if is_capital(letter) and not (is_right and array.shape.is_column):
                raise Revise({letter: MATRIX})
            is_argument = is_right and not array.shape.columns.is_one
            if is_argument and (not is_number_by_custom(letter) or not array.shape.is_matrix):
                raise Revise({letter: COLUMN})
        self.coefficients.update(exposed(number.source))

    def quotient(self, term: Term, top: Shaped, bottom: Shaped) -> Shaped:
        if self.is_number(bottom):
            return Shaped(term, top.shape, by_operator("/", top, bottom))
        raise self.clash("{} cannot divide {}", bottom, top)

    def transposed(self, term: Term, part: Shaped) -> Shaped:
        build = part.build if part.shape.is_number else by_operator("transpose", part)
        return Shaped(term, part.shape.transposed, build)

    def power(self, term: Term, base: Shaped, exponent: Shaped) -> Shaped:
        written = exponent.source
        if not base.shape.is_number and is_transposing(written):
            if written.is_integer and base.shape.is_matrix:
                raise self.clash("the T on {} may be a power or a transpose", base)
            return self.transposed(term, base)
        if not self.is_number(exponent):
            return self.uninterpreted(term, "#1^{#2}", (base, exponent), exponent.shape)
        if base.shape.is_number:
            return Shaped(term, SCALAR, by_operator("^", base, exponent))
        if not self.is_square(base):
            if written is -ONE:
                raise self.clash("{} has no inverse", base)
            return self.uninterpreted(term, "#1^{#2}", (base, exponent), base.shape)
        if written is -ONE or (
            written.op == "num" and written.is_integer and 1 <= written.value <= MAX_EXPONENT
        ):
            return Shaped(term, base.shape, by_operator("^", base, exponent))
        return self.uninterpreted(term, "#1^{#2}", (base, exponent), base.shape)

    def relation(self, term: Term, left: Shaped, right: Shaped, op: str) -> Shaped:
        if op not in ("=", "!=") and self.is_number(left) and self.is_number(right):
            return Shaped(term, SCALAR, by_operator(op, left, right))
        left, right = self.agree(left, right, "{} is compared with {}")
        if left.shape.is_number:
            return Shaped(term, SCALAR, by_operator(op, left, right))
        if op in ("=", "!="):
            same = Shaped(term, SCALAR, by_operator("same", left, right))
            return same if op == "=" else Shaped(term, SCALAR, by_operator("not", same))
        if not left.shape.is_column:
            raise Clash(r"two matrices are in no order; write \preceq")
        return Shaped(term, SCALAR, lambda: _entry_by_entry(op, left.build(), right.build()))

    def identity(self, term: Term, size: Term | None) -> Shaped:
        side: Size = self.sizes.named(size)
        return Shaped(term, Shape(side, side), lambda: app("identity", self.sizes.term(side)))


def _is_image_of_zero(term: Term) -> bool:
    """As `A 0` is, whose 0 may be a vector."""
    return term.op == "*" and term.args[0].op == "var" and term.args[1] is ZERO


def _entry_by_entry(op: str, left: Term, right: Term) -> Term:
    i = fresh(var("i", INT), left, right)
    return forall_in(i, ONE, shape_of(left)[0], app(op, app("entry", left, i), app("entry", right, i)))
