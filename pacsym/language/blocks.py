"""Gathers the lines of one block."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

from pacsym.errors import Place
from pacsym.language.document import Assumption, Block, Run, Step, as_lemma
from pacsym.language.elaborator import Definition
from pacsym.language.expressions import TermBuilder
from pacsym.language.hints import read_hint
from pacsym.language.messages import DECIMAL_COMMA, did_you_mean, error_at
from pacsym.language.scope import Scope, check_declarable
from pacsym.language.tree import Item, Node, Token, decimal_comma, first_token, nodes, words
from pacsym.language.type_names import check_type_name, read_type
from pacsym.terms.claim import Hint, Tag
from pacsym.terms.shapes import is_matrix, size_variables, sizes_are_positive
from pacsym.terms.tags import SHAPES, find_tag
from pacsym.terms.term import RELATIONS, Term
from pacsym.terms.types import REAL, TYPE

# The lines that only some kinds of block may hold.
_ONLY_IN = {
    "run": ("checked", "erratum"),
    "repair": ("erratum",),
    "tag": ("theorem", "cited", "axiom"),
    "have": ("theorem", "erratum"),
    "calc": ("theorem", "erratum"),
    "show": ("theorem", "erratum", "cited", "axiom"),
}


def read_string(token: Token) -> str:
    return token[1:-1].replace('\\"', '"')


def read_definition(line: Node, scope: Scope) -> Definition:
    name = words(line)[1]
    check_declarable(name)
    listed, body = nodes(line)
    with ExitStack() as bound:
        variables: list[Term] = []
        for parameter in nodes(listed):  # one by one, since a type parameter gives the later ones their types
            declared = read_type(nodes(parameter)[0], scope.find) if nodes(parameter) else REAL
            if (letter := first_token(parameter)) in map(first_token, nodes(listed)[: len(variables)]):
                raise error_at(letter, f"'{letter}' is declared twice", "rename one of them")
            check_type_name(letter, declared)
            variables += bound.enter_context(scope.binding([letter], [declared]))
        sizes = size_variables(variables)
        types = tuple(variable for variable in variables if variable.type is TYPE or variable in sizes)
        values = tuple(variable for variable in variables if variable not in types)
        if unused := [T for T in types if all(T not in value.free for value in values)]:
            cause = f"no parameter of '{name}' has a type that tells what '{unused[0].name}' is"
            raise error_at(name, cause, "a call leaves out each type, which the other arguments tell")
        return Definition(str(name), values, TermBuilder(scope).term(body.children), types)


def _read_tag(block: Block, kind: Token, *bracketed: Token) -> Tag:
    if kind not in SHAPES:
        hint = did_you_mean(kind, SHAPES) or f"the tags are {', '.join(sorted(SHAPES))}"
        raise error_at(kind, f"there is no tag '{kind}'", hint)
    lemma, head = as_lemma(block), str(bracketed[-1]) if bracketed else None
    tag = find_tag(str(kind), lemma, head) if lemma else None
    if tag is None:
        cause = f"{block.name} cannot be tagged '{kind}'" + (f" on '{head}'" if head else "")
        raise error_at(kind, cause, f"that tag needs {SHAPES[kind][1]}")
    return tag


class BlockReader:
    def __init__(self, header: Node, file: str, scope: Scope, find: Callable[[str], Block | None]) -> None:
        self.keyword, self.name = words(header)
        self._file = file
        self._scope = scope
        self._builder = TermBuilder(scope)
        self._find = find
        self._prose: dict[str, str] = {}
        self._variables: list[Term] = []
        self._assumptions: list[Assumption] = []
        self._steps: list[Step] = []
        self._step_names: set[str] = set()
        self._chains = 0
        self._runs: list[Run] = []
        self._repairs: list[str] = []
        self._tags: list[list[Token]] = []

    def add(self, line: Node) -> None:
        keyword, *tokens = words(line)
        parts = nodes(line)
        if keyword in _ONLY_IN and self.keyword not in _ONLY_IN[keyword]:
            kinds = " or ".join(f"'{kind}'" for kind in _ONLY_IN[keyword] if kind != "axiom")
            raise error_at(keyword, f"'{keyword}' cannot stand in '{self.keyword}'", f"it belongs in {kinds}")
        if keyword in ("let", "assume") and self._steps:
            raise error_at(keyword, f"'{keyword}' comes after a step", "move it above the first step")
        match str(keyword):
            case "source" | "statement":
                if keyword in self._prose:
                    raise error_at(keyword, f"this block already has a '{keyword}'", "join the two")
                self._prose[keyword] = " ".join(map(read_string, tokens))
            case "let":
                self._variables += self._scope.let(parts[0])
            case "define":
                self._scope.declare(tokens[0], read_definition(line, self._scope))
            case "assume":
                self._assume(parts[0], tuple(map(str, words(parts[1]))) if parts[1:] else ())
            case "have" | "show":
                self._step(keyword, tokens[0] if tokens else None, parts[0])
            case "calc":
                self._calc(keyword, parts, tokens)
            case "run":
                self._runs += [Run(str(check), self._place(check)) for check in words(parts[0])]
            case "tag":
                self._tags += map(words, parts)
            case "repair":
                self._repairs += map(str, words(parts[0]))

    def finish(self) -> Block:
        source, statement = self._prose.get("source", ""), self._prose.get("statement", "")
        needs: dict[str, dict[str, object]] = {
            "theorem": {"a 'show', a 'calc' or a 'have'": self._steps},
            "axiom": {"a 'show'": self._steps},
            "erratum": {"a step or a 'run'": self._steps or self._runs, "a 'repair'": self._repairs},
            "cited": {"a 'source'": source.strip(), "a 'show' or a 'statement'": self._steps or statement},
            "checked": {"a 'run'": self._runs},
        }
        for what, present in needs[self.keyword].items():
            if not present:
                raise error_at(self.keyword, f"{self.keyword} {self.name} is not complete", f"add {what}")
        written = [*[each.formula for each in self._assumptions], *[step.formula for step in self._steps]]
        sizes = sizes_are_positive([*self._variables, *filter(None, written)])
        block = Block(
            kind=str(self.keyword),
            name=str(self.name),
            place=self._place(self.keyword),
            source=source,
            statement=statement,
            variables=tuple(self._variables),
            assumptions=(
                *[Assumption(size, self._place(self.keyword)) for size in sizes],
                *self._assumptions,
            ),
            steps=tuple(self._steps),
            runs=tuple(self._runs),
            repairs=tuple(self._repairs),
        )
        if not self._tags:
            return block
        return replace(block, tags=tuple(_read_tag(block, *written) for written in self._tags))

    def _place(self, token: Token) -> Place:
        return Place(self._file, token.line, token.column)

    def _assume(self, listed: Node, modelled_on: tuple[str, ...]) -> None:
        if comma := decimal_comma(listed):
            # `x <= 0,5 < y` would read as two assumptions.
            cause = "this comma between digits may be a decimal comma"
            raise error_at(comma, cause, f"put a space after it if it separates; {DECIMAL_COMMA}")
        for expression in nodes(listed):
            place = self._place(first_token(expression))
            self._assumptions.append(Assumption(self._builder.formula(expression), place, modelled_on))

    def _hints(self, justified: Node) -> tuple[Hint, ...]:
        return tuple(read_hint(hint, self._builder, self._find) for hint in nodes(justified)[1:])

    def _step(self, keyword: Token, name: Token | None, justified: Node) -> None:
        if name:
            if name in self._step_names:
                raise error_at(name, f"this block already has a step named '{name}'", "rename one of them")
            self._step_names.add(name)
        expression = nodes(justified)[0]
        formula = self._builder.formula(expression)
        sign = next((token for token in words(expression) if token in RELATIONS), first_token(expression))
        hints = self._hints(justified)
        self._steps.append(Step(str(keyword), formula, self._place(sign), str(name or ""), hints))

    def _calc(self, keyword: Token, segments: list[Node], links: list[Token]) -> None:
        """Each segment ends at a `by` or at the end, and a link's sign stands between two segments."""
        self._chains += 1
        left: Term | None = None
        for link, segment in zip([None, *links], segments, strict=True):
            for sign, items in _sides(link, nodes(segment)[0]):
                right, start = self._builder.term(items), first_token(items[0])
                if not is_matrix(right):
                    self._scope.elaborator.expect(right, REAL, start)
                if sign and left:
                    formula = self._scope.elaborator.relation(sign, left, right, sign, [sign, start])
                    self._steps.append(Step("calc", formula, self._place(sign), chain=self._chains))
                left = right
            if not sign:
                raise error_at(keyword, "this 'calc' has no link", "go on with a line such as '<= b'")
            self._steps[-1] = replace(self._steps[-1], hints=self._hints(segment))


def _sides(first_sign: Token | None, expression: Node) -> list[tuple[Token | None, list[Item]]]:
    """The sides of a chain, each with the sign before it."""
    sides: list[tuple[Token | None, list[Item]]] = [(first_sign, [])]
    for item in expression.children:
        start = first_token(item)
        if start in RELATIONS:
            sides.append((start, []))
        elif start.type in ("NOT", "QUANTIFIER") or start in ("and", "or", "implies", "iff", "in", "not in"):
            raise error_at(start, f"'{start}' cannot stand in a 'calc'", "state it with 'have' or 'show'")
        else:
            sides[-1][1].append(item)
    return sides
