"""What the names in a formula stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pacsym.language.elaborator import Definition, Elaborator, Meaning
from pacsym.language.limits import MAX_NESTING
from pacsym.language.messages import appearance, difference, error_at
from pacsym.language.tree import Node, Token, first_token, nodes, words
from pacsym.language.type_names import check_type_name, read_signature, read_type
from pacsym.terms.term import Term, var
from pacsym.terms.types import ANY, INT, TYPE, Type


class Scope:
    """The names of one block or one claim, in front of the definitions around it."""

    def __init__(
        self,
        definitions: Mapping[str, Meaning] | None = None,
        elaborator: Elaborator[Token] | None = None,
        library: Callable[[], Mapping[str, Definition]] = dict,
        declared: Mapping[str, Meaning] | None = None,
        undeclared_are_real: bool = False,
    ) -> None:
        self.declared = dict(declared or {})
        self.elaborator = elaborator or Elaborator(error_at)
        self.undeclared_are_real = undeclared_are_real
        self.library = library  # read only when a name is found nowhere else
        self._definitions = definitions or {}
        self.point_type = ANY  # of the point that a set being read is to hold
        self._bound: dict[str, Term] = {}
        self._taken_from_outside: set[str] = set()
        self._behind_definitions: set[str] = set()
        self._appearances: dict[str, str] = {}

    def find(self, name: str) -> Meaning | None:
        if name in self._bound:
            return self._bound[name]
        if name in self.declared:
            return self.declared[name]
        self._taken_from_outside.add(name)
        return self._definitions.get(name)

    def names(self) -> list[str]:
        return [*self._bound, *self.declared, *self._definitions, *self.library()]

    def declare(self, name: Token, meaning: Meaning) -> None:
        check_declarable(name)
        if name in self.declared:
            raise error_at(name, f"'{name}' is declared twice", "rename one of them")
        if name in self._taken_from_outside:
            cause = f"'{name}' has already been used in this block with another meaning"
            raise error_at(name, cause, "declare it before its first use, or rename it")
        self.declared[str(name)] = meaning
        if isinstance(meaning, Definition):
            self._behind_definitions |= {
                v.name for v in meaning.body.free.difference(meaning.parameters, meaning.types)
            }

    def let(self, declaration: Node) -> list[Term]:
        """Declares the variables of `x, y : real` or `f : int -> event`."""
        listed, types, *result = nodes(declaration)
        names, (first, *more) = words(listed), nodes(types)
        if result:
            declared = read_signature([first, *more], result[0], self.find)
        elif more:
            hint = "write 'int, real -> real' for a function"
            raise error_at(first_token(more[0]), "a 'let' gives one type", hint)
        else:
            declared = read_type(first, self.find)
        for name in names:
            check_type_name(name, declared)
            self.declare(name, var(str(name), declared))
        return [var(str(name), declared) for name in names]

    def undeclared(self, name: Token) -> Term:
        """The real variable that an undeclared name stands for. A lookalike of another name is a slip."""
        if not self._appearances:
            self._appearances = {appearance(other): other for other in self.declared}
        lookalikes = [other for other in ("e", *self._bound) if appearance(other) == appearance(name)]
        for other in (self._appearances.setdefault(appearance(name), str(name)), *lookalikes):
            if other != name:
                cause = f"'{name}' looks like '{other}', but {difference(name, other)}"
                raise error_at(name, cause, "spell them alike, or rename one")
        return var(str(name))

    @contextmanager
    def binding(
        self, names: Sequence[Token], types: Sequence[Type], beside: Iterable[Term] = ()
    ) -> Iterator[tuple[Term, ...]]:
        """Bound variables. One is renamed if it would capture a variable of a definition or of `beside`."""
        if len(self._bound) + len(names) > MAX_NESTING:
            raise error_at(names[-1], f"more than {MAX_NESTING} variables are bound at once", "use a family")
        nearby = self._behind_definitions | {variable.name for term in beside for variable in term.free}
        nearby |= {
            v.name for of in (*types, *[bound.type for bound in self._bound.values()]) for v in of.free
        }
        nearby |= {bound.name for name, bound in self._bound.items() if name != bound.name}
        frame: dict[str, Term] = {}
        for name, declared in zip(names, types, strict=True):
            check_declarable(name)
            if name in frame:
                raise error_at(name, f"'{name}' is declared twice", "rename one of them")
            chosen = str(name)
            while (
                chosen in nearby
                or (chosen != name and self._in_use(chosen, names))
                or (chosen in self.declared and (declared is TYPE or self._is_size(chosen)))
            ):
                chosen += "'"
            nearby.add(chosen)
            frame[str(name)] = var(chosen, declared)
        outer, self._bound = self._bound, self._bound | frame
        try:
            yield tuple(frame.values())
        finally:
            self._bound = outer

    def _is_size(self, name: str) -> bool:
        variables = (meaning for meaning in self.declared.values() if isinstance(meaning, Term))
        return any(var(name, INT) in variable.type.free for variable in variables)

    @contextmanager
    def holding(self, point: Term) -> Iterator[None]:
        """While a set is read: in `x in ball(0, r)`, only x tells the shape of the 0."""
        outer, self.point_type = self.point_type, point.type
        try:
            yield
        finally:
            self.point_type = outer

    def _in_use(self, name: str, siblings: Sequence[Token]) -> bool:
        return name in self.declared or name in self._bound or name in siblings


def check_declarable(name: Token) -> None:
    if name == "oo":
        raise error_at(name, "'oo' is infinity, not a name", "choose another name")
