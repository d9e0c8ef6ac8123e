"""What the names in a formula stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from lark import Token

from pacsym.language.limits import EXPANSION_ALLOWANCE, EXPANSION_PER_CHARACTER, MAX_NESTING, MAX_SIZE
from pacsym.language.messages import appearance, did_you_mean, difference, error_at
from pacsym.language.syntax import Node, nodes, words
from pacsym.terms.substitution import SubstitutionError, substitute
from pacsym.terms.term import SORTS, Term, var

_SORT_HINTS = {
    **dict.fromkeys(("nat", "natural", "N", "ℕ"), "write int, and assume that it is >= 0"),
    **dict.fromkeys(("integer", "Z", "ℤ"), "write int"),
    **dict.fromkeys(("float", "R", "ℝ"), "write real"),
}


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[Term, ...]
    body: Term


Meaning = Term | Definition


class Expander:
    """Expands the definitions of one file, within a budget that grows with the file."""

    def __init__(self, characters: int = 0) -> None:
        self._budget = EXPANSION_ALLOWANCE + EXPANSION_PER_CHARACTER * characters
        self._weights: dict[Term, int] = {}

    def expand(self, definition: Definition, arguments: Sequence[Term], at: Token) -> Term:
        self._budget -= self._weight(definition.body)
        if self._budget < 0:
            raise error_at(at, "the definitions of this file expand to too much", "nest them less deeply")
        try:
            expansion = substitute(definition.body, dict(zip(definition.parameters, arguments, strict=True)))
        except SubstitutionError as error:
            hint = f"give the parameter of '{definition.name}' the sort random"
            raise error_at(at, f"in '{definition.name}', {error}", hint) from None
        use = Term("defined", (expansion, *arguments), name=definition.name)
        if self._weight(use) > 10 * MAX_SIZE:
            raise error_at(at, f"'{definition.name}' expands to too much", "nest definitions less deeply")
        return use

    def _weight(self, term: Term) -> int:
        """Like `size`, with the arguments that are only shown: substitution visits those too."""
        if term not in self._weights:
            self._weights[term] = 1 + sum([self._weight(arg) for arg in term.args])
        return self._weights[term]


class Scope:
    """The names of one block or one claim, in front of the definitions around it."""

    def __init__(
        self,
        definitions: Mapping[str, Definition] | None = None,
        expander: Expander | None = None,
        library: Callable[[], Mapping[str, Definition]] = dict,
        undeclared_are_real: bool = False,
    ) -> None:
        self.declared: dict[str, Meaning] = {}
        self.expander = expander or Expander()
        self.undeclared_are_real = undeclared_are_real
        self.library = library  # read only when a name is found nowhere else
        self._definitions = definitions or {}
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
            self._behind_definitions |= {v.name for v in meaning.body.free.difference(meaning.parameters)}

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
        self, names: Sequence[Token], sorts: Sequence[str], beside: Iterable[Term] = ()
    ) -> Iterator[tuple[Term, ...]]:
        """Bound variables. One is renamed if it would capture a variable of a definition or of `beside`."""
        if len(self._bound) + len(names) > MAX_NESTING:
            raise error_at(names[-1], f"more than {MAX_NESTING} variables are bound at once", "use a family")
        hidden = self._behind_definitions
        nearby = {variable.name for term in beside for variable in term.free}
        nearby |= {bound.name for name, bound in self._bound.items() if name != bound.name}
        frame: dict[str, Term] = {}
        for name, sort in zip(names, sorts, strict=True):
            check_declarable(name)
            if name in frame:
                raise error_at(name, f"'{name}' is declared twice", "rename one of them")
            chosen = str(name)
            while chosen in hidden or chosen in nearby or (chosen != name and self._in_use(chosen, names)):
                chosen += "'"
            nearby.add(chosen)
            frame[str(name)] = var(chosen, sort)
        outer, self._bound = self._bound, self._bound | frame
        try:
            yield tuple(frame.values())
        finally:
            self._bound = outer

    def _in_use(self, name: str, siblings: Sequence[Token]) -> bool:
        return name in self.declared or name in self._bound or name in siblings


def parameter_sorts(meaning: Meaning) -> list[str]:
    if isinstance(meaning, Definition):
        return [parameter.sort for parameter in meaning.parameters]
    return list(meaning.parameters)


def check_declarable(name: Token) -> None:
    if name == "oo":
        raise error_at(name, "'oo' is infinity, not a name", "choose another name")


def read_sort(word: Token, allowed: Sequence[str] = SORTS) -> str:
    if word in allowed:
        return str(word)
    choices = f"write {', '.join(allowed[:-1])} or {allowed[-1]}"
    if word in SORTS:
        raise error_at(word, f"the sort {word} is not allowed here", choices)
    raise error_at(
        word, f"'{word}' is not a sort", _SORT_HINTS.get(word) or did_you_mean(word, allowed) or choices
    )


def read_declaration(declaration: Node) -> list[tuple[Token, Term]]:
    """The variables of `x, y : real` or `f : int -> event`."""
    names, sorts = (words(part) for part in nodes(declaration))
    if result := words(declaration):
        parameters = tuple(read_sort(sort, ("int", "real")) for sort in sorts)
        sort = read_sort(result[0])
    elif len(sorts) > 1:
        raise error_at(sorts[1], "a 'let' gives one sort", "write 'int, real -> real' for a function")
    else:
        parameters, sort = (), read_sort(sorts[0])
    return [(name, var(str(name), sort, parameters)) for name in names]
