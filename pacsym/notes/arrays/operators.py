"""Resolves the marks: norms, traces, gradients and the like."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pacsym.notes.arrays.arithmetic import Shaped, by_operator
from pacsym.notes.arrays.guesses import exposed, is_capital, letters_of, likeliest_array
from pacsym.notes.arrays.shaping import Shaping
from pacsym.notes.arrays.sizes import COLUMN, MATRIX, SCALAR, Clash, Firmness, Kind, Revise, Shape
from pacsym.notes.arrays.slopes import Differentiation
from pacsym.notes.formulas.marks import OF_FUNCTIONS, Mark, mark_of
from pacsym.terms.substitution import substitute
from pacsym.terms.term import TRUE, ZERO, Term, num

_OF_SQUARES = {
    **{Mark.TRACE: "trace", Mark.DET: "det", Mark.SYMMETRIC: "symmetric", Mark.SQUARE: ""},
    **{Mark.LAMBDA_MIN: "lambda_min", Mark.LAMBDA_MAX: "lambda_max"},
}
_NORMS = {
    **dict.fromkeys((Mark.NORM, Mark.NORM_2, Mark.FROBENIUS), "length"),
    **{Mark.NORM_1: "one_norm", Mark.NORM_MAX: "max_norm"},
}
_RANDOM_VECTORS = re.compile(r"[UVWXYZ](?![a-z]).*")  # by custom, as against the matrices A, B and Sigma


@dataclass
class Operators(Shaping):
    varying: Mapping[str, Collection[Term]] = field(default_factory=dict)  # with the variable of this name
    norms: set[str] = field(default_factory=set)  # the operators taken for a norm that does not say which

    def marked(self, term: Term) -> Shaped:
        mark = mark_of(term)
        assert mark
        if mark is Mark.ROWS:
            return self.literal(term)
        if mark in (Mark.SLOPE, Mark.GRADIENT, *OF_FUNCTIONS):
            return self.of_function(term, mark)
        if mark is Mark.OF_ARRAYS:
            for argument in term.args[1].args[1:]:
                self.wish_for_array(self.shaped(argument))
            return self.shaped(term.args[1])
        parts = list(map(self.shaped, term.args[1:]))
        if mark in _NORMS:
            return self.norm(term, mark, parts[0])
        if mark in _OF_SQUARES:
            return self.of_square(term, _OF_SQUARES[mark], parts[0])
        if mark is Mark.TRANSPOSE:
            self.need_array(parts[0], None)
            if self.is_narrowed(parts[0]):
                raise Clash("what it transposes would have to be a number")
            return self.transposed(term, parts[0])
        return self.of_two(term, mark, *parts)

    def undecided(self, part: Shaped) -> Term | None:
        """The letter to make an array, in a part that has none so far."""
        has_array = any(
            self.kinds[letter].is_array for letter in exposed(part.source) if letter in self.kinds
        )
        is_plain = part.shape.is_number and not has_array
        return likeliest_array(part.source, self.kinds, ()) if is_plain else None

    def is_narrowed(self, part: Shaped) -> bool:
        """Whether it is a number only since other places made numbers of its letters."""
        kinds = [self.kinds[letter] for letter in exposed(part.source) if letter in self.kinds]
        has_guess = any(kind.firmness is not Firmness.FIXED for kind in kinds)
        return part.shape.is_number and has_guess and not any(kind.is_array for kind in kinds)

    def need_array(self, part: Shaped, kind: Kind | None) -> None:
        if letter := self.undecided(part):
            kind = kind or (MATRIX if is_capital(letter) else COLUMN)
            raise Revise({letter: replace(kind, firmness=Firmness.ARRAY)})
        self.confirm(part)

    def confirm(self, part: Shaped) -> None:
        self.flattened.update(exposed(part.source) if part.shape.is_number else ())
        letters = [letter for letter in exposed(part.source) if self.kinds.get(letter, SCALAR.kind).is_array]
        if (
            len(letters) == 1
            and (kind := self.kinds[letters[0]]).firmness is Firmness.GUESSED
            and kind.is_tall
        ):
            raise Revise({letters[0]: replace(kind, firmness=Firmness.ARRAY)})

    def wish_for_array(self, part: Shaped) -> None:
        if letter := self.undecided(part):
            is_matrix = is_capital(letter) and not _RANDOM_VECTORS.fullmatch(letter.name)
            self.wishes.setdefault(letter, replace(MATRIX if is_matrix else COLUMN, firmness=Firmness.ARRAY))
        self.confirm(part)

    def norm(self, term: Term, mark: Mark, part: Shaped) -> Shaped:
        if mark is Mark.FROBENIUS:
            self.need_array(part, MATRIX)
        self.wish_for_array(part)
        op = "abs" if part.shape.is_number else _NORMS[mark]
        if part.shape.is_matrix and mark in (Mark.NORM, Mark.NORM_2):
            op = "operator_norm"
        elif op in ("one_norm", "max_norm") and not part.shape.is_column:
            return self.uninterpreted(term, rf"\mathrm{{{op.replace('_', ' ')}}}", [part], SCALAR)
        self.norms |= {op} if mark is Mark.NORM or op == "operator_norm" else set()
        return Shaped(term, SCALAR, by_operator(op, part))

    def of_square(self, term: Term, op: str, part: Shaped) -> Shaped:
        if not term.is_formula:  # a variable or a set may be symmetric too
            self.need_array(part, MATRIX)
            if part.shape.is_number:
                return Shaped(term, SCALAR, part.build)
        if part.shape.is_number or not self.is_square(part):
            raise self.clash("{} is not a square matrix", part)
        return Shaped(term, SCALAR, by_operator(op, part) if op else lambda: TRUE)

    def of_two(self, term: Term, mark: Mark, one: Shaped, other: Shaped) -> Shaped:
        if mark is Mark.OUTER:
            return self.product(term, one, self.transposed(other.source, other))
        if mark is Mark.DOT and not (one.shape.is_column and other.shape.is_column):
            return self.product(term, one, other)
        if mark in (Mark.PSD, Mark.PD):
            return self.definite(term, mark is Mark.PD, one, other)
        self.wish_for_array(one)
        one, other = self.agree(one, other, "{} and {} have no inner product")
        return Shaped(term, SCALAR, by_operator("*" if one.shape.is_number else "dot", one, other))

    def definite(self, term: Term, is_strict: bool, larger: Shaped, smaller: Shaped) -> Shaped:
        if smaller.source is ZERO:
            self.need_array(larger, None)
        larger, smaller = self.agree(larger, smaller, "{} is compared with {}")
        if larger.shape.is_column:
            return self.relation(term, larger, smaller, ">" if is_strict else ">=")
        if larger.shape.is_number or not self.is_square(larger):
            raise Clash("this order is not known to be one of matrices")
        gap = larger if smaller.source is ZERO else larger._replace(build=by_operator("-", larger, smaller))
        return Shaped(term, SCALAR, by_operator("pd" if is_strict else "psd", gap))

    def literal(self, term: Term) -> Shaped:
        rows = [list(map(self.shaped, row.args[1:])) for row in term.args[1:]]
        cells = [cell for row in rows for cell in row]
        if not all(cell.shape.is_number for cell in cells):  # blocks
            is_column = len(rows[0]) == 1 and not any(cell.shape.kind.is_wide for cell in cells)
            shape = Shape(self.sizes.named(None), SCALAR.columns if is_column else self.sizes.named(None))
            return self.uninterpreted(term, rf"\mathrm{{blocks}}_{{{len(rows)}}}", cells, shape)
        shape = Shape(self.sizes.named(num(len(rows))), self.sizes.named(num(len(rows[0]))))
        if shape.is_number or shape.is_column:
            return Shaped(term, shape, cells[0].build if shape.is_number else by_operator("column", *cells))
        listed = [Shaped(term, shape, by_operator("column", *row)) for row in rows]
        return Shaped(term, shape, by_operator("rows" if rows[1:] else "transpose", *listed))

    def of_function(self, term: Term, mark: Mark) -> Shaped:
        function, *others = term.args[1:]
        x, body, *more = map(self.shaped, (*function.args[:2], *others))
        if mark in OF_FUNCTIONS:
            return self.property(term, mark, x, body, more)
        if mark is Mark.GRADIENT:
            self.wish_for_array(more[0])
        point = self.agree(x, more[0], "a function of {} is taken at {}")[1]
        varying = letters_of(body.source).intersection(self.varying.get(x.source.name, ()))
        if not self.is_number(body) or (varying and not x.shape.is_number):
            shape = body.shape if x.shape.is_number else x.shape
            if not (body.shape.is_number or x.shape.is_number):
                shape = Shape(self.sizes.named(None), self.sizes.named(None))
            return self.uninterpreted(
                term, rf"\partial_{{{x.source.name}}}", [self.shaped(function), point], shape
            )
        if not x.shape.is_number:
            return Shaped(term, x.shape, by_operator("gradient", x, body, point))

        def build() -> Term:
            z, value, at = x.build(), body.build(), point.build()
            moving = {version for letter in varying for version in (letter, *self.versions[letter])}
            slope = Differentiation(z, moving, self.unknown).at(value, at)
            return Term("defined", (slope, substitute(value, {z: at})), name=f"d_d{z.name}")

        return Shaped(term, SCALAR, build)

    def property(self, term: Term, mark: Mark, x: Shaped, body: Shaped, more: Sequence[Shaped]) -> Shaped:
        if not all(map(self.is_number, (body, *more))):
            raise self.clash("{} is not a number", body)
        op = mark.value.strip("‹›")
        if mark is Mark.CONCAVE:
            op, body = "convex", body._replace(build=by_operator("neg", body))

        def build() -> Term:
            if op == "smooth" and x.shape.is_number:
                return self.unknown(
                    r"⟦\mathrm{smooth}⟧", (self.shaped(term.args[1]).build(),), term.type.value
                )
            return by_operator(op, x, body, *more)()

        return Shaped(term, SCALAR, build)
