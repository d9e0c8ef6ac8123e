"""What the symbols of one display stand for.

That depends on how the whole display uses them: `p(1 - p)` is a product because `p` is also a number. So a
display is read again until what the reading assumes of the usage is what it finds.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from pacsym.language.elaborator import Definition, Meaning
from pacsym.notation.latex_names import name_to_latex, quantity_name
from pacsym.notes.formulas.abbreviations import Abbreviation
from pacsym.notes.formulas.elaboration import call
from pacsym.notes.formulas.term_parts import parts_with
from pacsym.notes.sources.vocabulary import words
from pacsym.notes.syntax.errors import Unreadable, is_unknown
from pacsym.notes.syntax.nodes import Node, Nodes, adjacent, names_in, spell, walk
from pacsym.notes.syntax.symbols import (
    base_key,
    identify,
    in_either_type,
    in_other_type,
    is_lower_case,
    keys_in,
    stem_of,
)
from pacsym.notes.syntax.transposes import looks_like
from pacsym.terms.logic import forall, le
from pacsym.terms.term import OUTCOME_BINDERS, Term, app, var
from pacsym.terms.types import EVENT, INT, RANDOM, REAL, Type, function_type

Keys = frozenset[str]
# What even a failed attempt shows about a letter.
_KEPT = ("number", "number or function", "applied", "function", "index", "outside")
_RANDOM_BY_CUSTOM = re.compile(r"[XYZ]'*(_|$)")
_ORDERS = re.compile(r"(\\tilde\{)?(O|o|\\Theta|\\Omega|\\math(cal|rm|scr)\{[Oo]\})\}?")
_PARAMETERS = words(
    r"a b c d i j k m n p q r s t \alpha \beta \gamma \delta \kappa \lambda \mu \nu \rho \tau"
)
_MATRICES = words(r"A B C M \Sigma \Lambda \mathbf{A} \mathbf{B} \mathbf{C} \mathbf{M} \mathbf{\Sigma}")
_TOLERANCES = words(r"\epsilon \varepsilon \eta")  # with a subscript, they are noise
_NOISE = words(r"\epsilon \varepsilon \eta \xi \zeta \omega \ell")
ANY, NON_NEGATIVE, PROBABILITY = range(3)


@dataclass(frozen=True)
class Usage:
    """What one reading of a display found, by the keys of its symbols."""

    factors: Keys = frozenset()  # both numbers and followed by a bracket
    functions: Keys = frozenset()  # followed by a bracket that a product would not need
    integers: Keys = frozenset()
    families: Keys = frozenset()
    events: Keys = frozenset()
    random: Keys = frozenset()
    doubtful: Keys = frozenset()  # read as random only for safety
    overloaded: Keys = frozenset()  # names that serve for two kinds of thing
    measures: Keys = frozenset()  # the subscripts of probabilities and expectations
    plain_probability: bool = False  # P is applied to what can only be an event
    index_sets: Keys = frozenset()  # the sets that an integer runs over
    sets: Keys = frozenset()
    varying: frozenset[tuple[str, Keys]] = frozenset()  # the letters that are differentiated by another

    def widened(self, other: Usage) -> Usage:
        """What either takes to be random stays so."""
        random = self.random | other.random
        return replace(
            self,
            integers=self.integers - random,
            random=random,
            doubtful=self.doubtful | other.doubtful,
            overloaded=self.overloaded | other.overloaded,
        )


@dataclass(frozen=True)
class Sample:
    """As in `S = (z_1, \\dots, z_m)`."""

    members: str
    size: str
    are_signs: bool  # independent, with Rademacher's law


@dataclass(frozen=True)
class KnownSymbols:
    """What the text around a display says of its symbols, by their keys."""

    integers: Keys = frozenset()
    numbers: Keys = frozenset()
    constants: Keys = frozenset()
    random: Keys = frozenset()
    described: Keys = frozenset()  # in words that are not understood, and so no constant by custom
    functions: Keys = frozenset()
    families: Keys = frozenset()
    iterates: Keys = frozenset()  # whose superscript is an index
    variables: Keys = frozenset()  # `e` is not the constant if it is among them
    equated: Sequence[Keys] = ()  # those of each equation that is assumed
    formulas: Sequence[
        tuple[str, Keys]
    ] = ()  # each letter that such an equation gives, with those on its right
    vague: Keys = frozenset()  # something that is said of them is not understood
    abbreviations: Mapping[str, Sequence[Abbreviation]] = field(default_factory=dict)  # the latest first
    arrays: Keys = frozenset()
    normed: Keys = frozenset()
    sets: Keys = frozenset()
    arbitrary: Keys = frozenset()
    restricted: Keys = frozenset()  # by a hypothesis
    members: Mapping[str, str] = field(default_factory=dict)  # with the set that each is in
    samples: Mapping[str, Sample] = field(default_factory=dict)
    has_arrays: bool = False  # the display shows some
    has_other_norms: bool = False
    has_other_products: bool = False
    logarithm: str = "log"  # empty if its base is in doubt
    angles_in_doubt: str = ""  # why `\sin` and its kin are taken for unknown functions

    @property
    def usage(self) -> Usage:
        return Usage(integers=self.integers, families=self.families, random=self.random)


@dataclass
class SymbolScope:
    usage: Usage = field(default_factory=Usage)
    declared: dict[str, Meaning] = field(default_factory=dict)
    french: bool = False
    sums_from_zero: Keys = frozenset()
    writes_ln: bool = False
    # Everything that the reading finds goes here, so that a failed attempt can be taken back.
    log: list[tuple[str, Any]] = field(default_factory=list)
    bound: list[tuple[str, Term]] = field(default_factory=list)
    means: list[set[str]] = field(default_factory=list)  # the symbols seen under each open Pr or E
    in_hypothesis: bool = False
    integration_variable: Node | None = None
    known: KnownSymbols = field(default_factory=KnownSymbols)
    expanding: list[Abbreviation] = field(default_factory=list)
    expansions: int = 0
    draws: int = 0  # how many means over a draw are open
    abstract: set[Term] = field(default_factory=set)  # the bound members of sets, which may be functions
    orders: Counter[str] | None = None  # of growth, in the side of a step that is being read

    def record(self, kind: str, value: object) -> None:
        self.log.append((kind, value))

    def note(self, text: str) -> None:
        self.record("note", text)

    def found(self, kind: str, start: int = 0) -> list[Any]:
        return list({value: None for other, value in self.log[start:] if other == kind})

    def take_back(self, mark: int) -> None:
        self.log[mark:] = [entry for entry in self.log[mark:] if entry[0] in _KEPT]

    def lookup(self, key: str) -> Meaning | None:
        return (self.bound and dict(self.bound).get(key)) or self.declared.get(key)

    @contextmanager
    def binding(self, node: Node, sort: Type, is_number: bool = True) -> Iterator[Term]:
        key, name = identify(node)
        meaning = self.declared.get(key)
        name = meaning.name if isinstance(meaning, Term) and not meaning.parameters else name
        # A definition may mention a free variable of the same name, which must not be captured.
        definitions = [meaning for meaning in self.declared.values() if isinstance(meaning, Definition)]
        taken = [v for d in definitions for v in d.body.free if v not in d.parameters]
        taken += [v for other, value in self.bound if other != key or value.op != "var" for v in value.free]
        if any(v.name == name for v in taken):
            name = f"{name.rstrip(chr(39))}_bound{len(self.bound)}"
        variable, abstract = var(name, sort), self.abstract
        self.bound.append((key, variable))
        self.abstract = abstract - {variable} if is_number else abstract | {variable}
        self.record("bound", (variable, key))
        try:
            yield variable
        finally:
            self.bound.pop()
            self.abstract = abstract

    @contextmanager
    def inside(self, abbreviation: Abbreviation, arguments: Sequence[tuple[str, Term]]) -> Iterator[None]:
        """In the body of a definition, its parameters stand for these arguments."""
        depth = len(self.bound)
        self.expanding.append(abbreviation)
        self.bound += arguments
        try:
            yield
        finally:
            self.expanding.pop()
            del self.bound[depth:]

    @contextmanager
    def may_hold_functions(self) -> Iterator[None]:
        """`|f|` and `L(f - g)` do not show that `f` is a number."""
        mark = len(self.log)
        try:
            yield
        finally:
            for position, (kind, key) in enumerate(self.log[mark:], mark):
                if kind == "number" and not self.in_hypothesis:
                    self.log[position] = ("number or function", key)

    def variable(
        self,
        key: str,
        name: str,
        *,
        event: bool = False,
        parameters: tuple[Type, ...] = (),
        random: bool = False,
        fixed: bool = False,
    ) -> Term:
        """The variable of an undeclared symbol. One that is `fixed` is not random, even under a mean."""
        if event:
            sort = EVENT
            self.record("event", key)
        elif not fixed and (random or key in self.usage.random):
            sort = RANDOM
        else:
            sort = INT if key in self.usage.integers else REAL
        self.record("shape", (name, event, parameters))
        if name in self.usage.overloaded and (event or parameters):
            applied = key + f"{marks(len(parameters))})" * key.endswith("(")
            name = quantity_name(f"{{{key}}}" if event else applied)
        self.seen("#" if fixed else "" if event else key)
        term = var(name, function_type(parameters, sort))
        self.record("key", (term, key))
        if key in self.usage.doubtful:
            self.record("quantity", term)
        return term

    def seen(self, key: str) -> None:
        """Say that a symbol occurs here. The empty key is for one that is surely random."""
        for inside in self.means:
            inside.add(key)
        if not self.means:
            self.record("outside", key)

    def equate(self, formula: Term) -> None:
        """Say that the formula is assumed, so that its equations tie their letters to one another."""
        equations = parts_with(formula, ("=",))
        keys = dict(self.found("key")) if equations else {}
        for equation in equations:
            sides = [side.args[0] if side.op == "call" else side for side in equation.args]
            subjects = frozenset(keys[side] for side in sides if side in keys)
            held = (keys.get(v, "" if v.is_random else "#") for v in _outside_means(equation) & formula.free)
            self.record("equation", (subjects, frozenset(held)))

    def mentions_bound(self, nodes: Nodes) -> bool:
        written = keys_in(nodes) if self.bound else set()
        return any(_is_among(key, written) for key, _ in self.bound)

    def keys_behind(self, nodes: Nodes) -> set[str]:
        """The keys written there, and those in the definitions of these."""
        keys = keys_in(nodes)
        waiting = list(keys)
        while waiting:
            for abbreviation in self.known.abbreviations.get(waiting.pop(), ()):
                more = abbreviation.keys.difference(abbreviation.parameters, keys)
                keys |= more
                waiting += more
        return keys

    def symbols_behind(self, nodes: Nodes) -> set[str]:
        """As `keys_behind`, with each family, and without the letters that are bound here."""
        families = {stem_of(node) + "_{#1}" for node in names_in(nodes) if node.sub}
        return (self.keys_behind(nodes) | families) - {key for key, _ in self.bound}

    def may_vary_with(self, symbol: Node, nodes: Nodes) -> bool:
        """Whether the text ties another letter there to the symbol, as `np = \\lambda` ties `p` to `n`."""
        key = identify(symbol)[0]
        others = self.keys_behind(nodes) - {key}
        return any(key in keys and not others.isdisjoint(keys) for keys in self.known.equated)

    def mentions_random(self, nodes: Nodes) -> bool:
        random = {*self.usage.random, *self.usage.events}
        random |= {key for key, meaning in self.declared.items() if term_of(meaning).is_random}
        stems = {key.partition("_{#")[0] for key in random}
        return bool(stems) and not self.keys_behind(nodes).isdisjoint(stems)

    def _named(self, nodes: Nodes) -> tuple[str, list[Term]]:
        """The LaTeX, with a place for each bound variable that it may hold; and these."""
        arguments: dict[Term, str] = {}
        bound = dict(self.bound)

        def mark(node: Node) -> str | None:
            variable = bound.get(base_key(node))
            return arguments.setdefault(variable, f"#{len(arguments) + 1}") if variable else None

        for node, following in adjacent(nodes):
            require_exact(node, following, self)
        source = spell(nodes, mark) if bound else spell(nodes)
        if bound:
            # Prose, an unknown command or a decorated index may hide a dependence.
            hidden = any(is_unknown(node) or node.kind == "text" for node in walk(nodes))
            written = self.keys_behind(nodes)
            for key, variable in bound.items():
                if variable not in arguments and (hidden or _is_among(key, written)):
                    source += f"[{arguments.setdefault(variable, f'#{len(arguments) + 1}')}]"
        return source, list(arguments)

    def named_object(self, nodes: Nodes, sort: Type) -> Term:
        """A set or a law. A word keeps its name apart from that of a number, or of another type."""
        source, arguments = self._named(nodes)
        word = "law" if sort.value.name != "set" else "indices" if sort.value.parts[0] is INT else "set"
        word = r"random\," * sort.is_random + word
        name = quantity_name(rf"\mathrm{{{word}}}\,{source}")
        parameters = tuple(INT if variable.is_integer else REAL for variable in arguments)
        head = var(name, function_type(parameters, sort))
        self.record("object", head)
        self.record("holds", (head, frozenset(self.keys_behind(nodes))))
        self.record("set", source if sort.name == "set" else "")
        if source not in self.known.arbitrary:
            self.record("quantity", head)
        return call(head, nodes[0], *arguments)

    def quantity(self, nodes: Nodes, bounds: int = ANY, event: bool = False, looks: bool = True) -> Term:
        """A subterm that is not interpreted: an unknown function of the bound variables that it may hold."""
        source, arguments = self._named(nodes)
        declared = self.declared.get(source)
        if isinstance(declared, Term) and declared.is_formula == event and not declared.parameters:
            head = declared
            self.seen("" if head.is_random else "#")
        else:
            sorts = tuple(INT if variable.is_integer else REAL for variable in arguments)
            random = self.mentions_random(nodes) or any(variable.is_random for variable in arguments)
            name = quantity_name(source)
            sort = self.variable(f"⟦{source}", name, event=event, parameters=sorts, random=random).type.result
            head = var(name, function_type(sorts, sort))
            self.record("quantity", head)
            self.record("holds", (head, frozenset(self.symbols_behind(nodes))))
            if looks and not bounds and (shape := looks_like(nodes, self.known.arrays)):
                self.record("array", (f"⟦{source}", shape))
        if bounds:
            self._state_bounds(head, bounds)
        return call(head, nodes[0], *arguments)

    def _state_bounds(self, head: Term, bounds: int) -> None:
        points = [var("ijkl"[n % 4] + "'" * (n // 4), sort) for n, sort in enumerate(head.parameters)]
        value = app("call", head, *points) if points else head
        for fact in [le(0, value), le(value, 1)][:bounds]:
            self.record("fact", reduce(lambda body, point: forall(point, body), reversed(points), fact))

    def next_usage(self) -> Usage:
        by_kind: defaultdict[str, set[Any]] = defaultdict(set)
        for kind, value in self.log:
            by_kind[kind].add(value)
        known = self.known
        integers = (by_kind["integer"] | by_kind["index"] | known.integers) - set(self.declared)
        numbers = by_kind["number"] | ((by_kind["number or function"] | known.numbers) - by_kind["function"])
        numbers -= known.functions
        shapes = [name for name, _, _ in by_kind["shape"]]
        drawn = {key for keys in by_kind["drawn"] for key in keys}
        averaged = {key for inside in by_kind["mean"] for key in inside}
        stems = in_either_type(drawn)
        drawn |= {key for key in averaged if key.partition("_")[0] in stems}  # a vector's entries too
        constants = {key for key in by_kind["outside"] - drawn if is_constant_by_custom(key, averaged)}
        constants |= by_kind["outside"] & _MATRICES - drawn if known.has_arrays else set()
        constants |= {key for key in averaged - drawn if _is_greek_parameter(key)}
        members = {key for key in known.vague if "_" in key}  # as in "receives reward $r_t$"
        constants -= known.described | members
        constants = (constants | integers | known.constants | {"#"}) - known.random
        random, surely_random = set(known.random), set(known.random)
        for inside in by_kind["mean"]:
            # An expectation of nothing random would be pointless, so then nothing in it is taken as constant.
            candidates = inside - constants or inside - known.constants - integers or inside
            random |= candidates
            surely_random |= candidates if len(candidates) == 1 else set()
        if averaged:  # from X <= Y, a constant Y would give E[X] <= Y
            random |= {
                key for key in by_kind["outside"] - integers - known.constants if _RANDOM_BY_CUSTOM.match(key)
            }
        for _ in by_kind["equation"]:  # each pass may carry randomness through one more of them
            for subjects, keys in by_kind["equation"]:
                # A constant that is equal to something random would make that constant too.
                if keys & {"", *random}:
                    random |= (keys - constants) | subjects
        random -= {"", "#"}
        return Usage(
            factors=self.usage.factors | (numbers & by_kind["applied"]),
            functions=self.usage.functions | by_kind["function"],
            integers=frozenset(integers - random),
            families=self.usage.families | by_kind["family"],
            events=frozenset(by_kind["event"]),
            random=frozenset(random),
            doubtful=frozenset(
                key
                for key in random - drawn - surely_random
                if is_lower_case(key) or (key in by_kind["outside"] and not _RANDOM_BY_CUSTOM.match(key))
            ),
            overloaded=frozenset(name for name in shapes if shapes.count(name) > 1),
            measures=self.usage.measures.union(by_kind["measure"] if any(by_kind["measure"]) else ()),
            plain_probability=self.usage.plain_probability or bool(by_kind["plain probability"]),
            index_sets=self.usage.index_sets | by_kind["indices"],
            sets=self.usage.sets | by_kind["set"],
            varying=self.usage.varying | by_kind["varies"],
        )


def _is_among(key: str, written: set[str]) -> bool:
    return key in written or not written.isdisjoint(in_other_type(key))


def is_constant_by_custom(key: str, beside: Collection[str]) -> bool:
    """`a` and `\\lambda` are parameters. `y`, `h`, `\\epsilon_i` and `t_S` may well depend on the sample."""
    stem, _, subscript = key.partition("^")[0].replace("'", "").partition("_")
    if re.search(r"(?<![\\A-Za-z])[A-Z]|\\math|\\hat", subscript):
        return False
    if stem in _PARAMETERS or (stem in _TOLERANCES and not subscript):
        return True
    return stem.islower() and any(other.partition("_")[0] == stem.upper() for other in beside)  # X = x


def _is_greek_parameter(key: str) -> bool:
    """A small Greek letter with no accent or index, other than those that stand for noise."""
    return bool(re.fullmatch(r"\\[a-z]+'*(_\{[0-9]\})?", key)) and key.partition("_")[0] not in _NOISE


def _outside_means(term: Term) -> set[Term]:
    if term.op == "var":
        return {term}
    parts = () if term.op in OUTCOME_BINDERS else term.args[: 1 if term.op == "defined" else None]
    return set().union(*map(_outside_means, parts))


def marks(count: int) -> str:
    """The places of the arguments in the name of a function or a family."""
    return ", ".join(f"#{n + 1}" for n in range(count))


def term_of(meaning: Meaning) -> Term:
    return meaning.body if isinstance(meaning, Definition) else meaning


def require_exact(node: Node, following: Node | None, scope: SymbolScope) -> None:
    """Refuse what has no one value, so that not even a named quantity can stand for it."""
    if node.kind == "error":
        raise Unreadable(node.text, node, final=True)
    if node.sign in (r"\over", r"\choose"):
        raise Unreadable(f"{node.text} needs braces around its two parts", node, final=True)
    if node.sign == r"\overlay@":
        raise Unreadable("the formula changes from one slide to the next", node, final=True)
    if node.sign in (r"\pm", r"\mp") and scope.means == [] and following is not None and following.is_name:
        raise Unreadable(f"{node.text} gives two values, which is not checkable", node, final=True)
    if is_order_of_growth(node, following, scope):
        why = f"{spell([node.without_scripts()])}(...) is an order of growth, which is not checkable here"
        raise Unreadable(why, node, final=True)


def is_order_of_growth(node: Node, following: Node | None, scope: SymbolScope) -> bool:
    if not node.is_name or following is None or not following.opens("(", "["):
        return False
    key = spell([node.without_scripts()])
    return bool(_ORDERS.fullmatch(key)) and key not in scope.declared


def key_of_name(name: str, written: Sequence[str] | set[str]) -> str:
    """The symbol that a `.deriv` name means. `eps` is \\epsilon where the display has no \\varepsilon."""
    key = name_to_latex(name)
    variant = key.replace("\\var", "\\", 1) if key.startswith("\\var") else key.replace("\\", "\\var", 1)
    return variant if key not in written and variant in written else key
