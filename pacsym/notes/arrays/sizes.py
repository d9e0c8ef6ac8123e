"""The shapes of letters, and the sizes that their uses make equal."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple

from pacsym.notation.text import to_text
from pacsym.terms.term import ONE, Term, var
from pacsym.terms.types import INT


class Firmness(IntEnum):
    GUESSED = 0  # it may turn out to be a number
    ARRAY = 1  # a matrix may turn out to be a vector
    FIXED = 2


@dataclass(frozen=True)
class Kind:
    """What a letter is taken to be. Of a function, a set or a law, it speaks of the values."""

    is_tall: bool
    is_wide: bool
    firmness: Firmness = Firmness.GUESSED
    sizes: tuple[Term | None, Term | None] = (None, None)
    is_declared: bool = False

    @property
    def is_array(self) -> bool:
        return self.is_tall or self.is_wide

    def narrowed(self, axis: int) -> Kind | None:
        """With one row, or one column. None if it cannot be."""
        if self.firmness > axis:
            return None
        return replace(self, is_wide=False) if axis else replace(self, is_tall=False)


NUMBER, COLUMN, MATRIX = Kind(False, False), Kind(True, False), Kind(True, True)


INVENTED = ("dim", "rows_", "cols_")  # how the names of the sizes that nothing names begin


class Revise(Exception):
    """These letters are of another kind than was thought, so the work starts again."""

    def __init__(self, kinds: Mapping[Term, Kind]) -> None:
        self.kinds = kinds


class Clash(Exception):
    def __init__(self, cause: str = "") -> None:
        self.cause = cause
        self.part: Term | None = None


@dataclass(eq=False)
class Size:
    term: Term | None = None
    owners: list[tuple[Term | None, int]] = field(default_factory=list)  # each letter, with its axis
    parent: Size | None = None

    @property
    def root(self) -> Size:
        size = self
        while size.parent:
            size = size.parent
        return size

    @property
    def is_one(self) -> bool:
        return self.root.term is ONE


class Shape(NamedTuple):
    rows: Size
    columns: Size

    @property
    def is_number(self) -> bool:
        return self.rows.is_one and self.columns.is_one

    @property
    def is_column(self) -> bool:
        return self.columns.is_one and not self.rows.is_one

    @property
    def is_matrix(self) -> bool:
        return not self.rows.is_one and not self.columns.is_one

    @property
    def kind(self) -> Kind:
        return Kind(not self.rows.is_one, not self.columns.is_one)

    @property
    def transposed(self) -> Shape:
        return Shape(self.columns, self.rows)


SINGLE = Size(ONE)
SCALAR = Shape(SINGLE, SINGLE)


class Sizes:
    """No size of a letter is ever set to 1 here, since a proof in dimension 1 would show nothing."""

    def __init__(self, kinds: Mapping[Term, Kind], taken: Collection[str]) -> None:
        self.kinds, self._taken = kinds, set(taken)
        self._shapes: dict[Term, Shape] = {}
        self._named: dict[Term, Size] = {ONE: SINGLE}
        self._invented: dict[Size, Term] = {}

    def named(self, term: Term | None, owner: Term | None = None, axis: int = 0) -> Size:
        return self._named.setdefault(term, Size(term)) if term else Size(owners=[(owner, axis)])

    def of(self, letter: Term) -> Shape:
        kind = self.kinds.get(letter, NUMBER)
        if kind.is_array and letter not in self._shapes:
            axes = enumerate(zip((kind.is_tall, kind.is_wide), kind.sizes, strict=True))
            self._shapes[letter] = Shape(*[self.named(s, letter, n) if on else SINGLE for n, (on, s) in axes])
        return self._shapes.get(letter, SCALAR)

    def unify(self, *pairs: tuple[Size, Size]) -> None:
        for one, other in pairs:  # nothing is joined unless all can be
            self._check(one.root, other.root)
        for one, other in pairs:
            one, other = sorted((one.root, other.root), key=lambda size: size.term is None)
            if one is not other:
                self._check(one, other)
                other.parent, one.owners = one, one.owners + other.owners

    def _check(self, one: Size, other: Size) -> None:
        if one is other:
            return
        if one.term and other.term:
            raise Clash
        if SINGLE in (one, other):
            revised = dict[Term, Kind]()
            for letter, axis in one.owners + other.owners:
                if not letter or not (kind := revised.get(letter, self.kinds[letter]).narrowed(axis)):
                    raise Clash
                revised[letter] = kind
            raise Revise(revised)

    def term(self, size: Size) -> Term:
        """One that nothing names is named after a letter that has it."""
        root = size.root
        if root.term is None and root not in self._invented:
            names = [self._name_after(letter, axis) for letter, axis in root.owners if letter]
            name = min(filter(None, names), default="dim")
            while name in self._taken:
                name += "'"
            self._taken.add(name)
            self._invented[root] = var(name, INT)
        return root.term or self._invented[root]

    def _name_after(self, letter: Term, axis: int) -> str:
        stem = re.sub(r"\\math[a-z]+|[\W_]", "", letter.name, flags=re.ASCII)[:12]
        return stem and ("cols" if axis else "rows" if self.kinds[letter].is_wide else "dim") + f"_{stem}"

    def described(self, shape: Shape) -> str:
        sizes = [size.root.term for size in shape]
        if shape.is_number:
            return "a number"
        if shape.is_matrix:
            return (
                f"a matrix of size {' × '.join(to_text(s) for s in sizes if s)}" if all(sizes) else "a matrix"
            )
        size = sizes[not shape.is_column]
        return f"a {'column' if shape.is_column else 'row'}" + (f" of size {to_text(size)}" if size else "")
