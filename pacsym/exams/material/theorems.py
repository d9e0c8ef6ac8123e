"""What the theorems of a derivation offer to ask about: their relations between numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

from pacsym.language.document import Block, Document
from pacsym.notation.latex_names import name_to_latex, quantity_source
from pacsym.notation.scalars import first_beyond_scalars
from pacsym.terms.claim import Hint
from pacsym.terms.core import expanded
from pacsym.terms.logic import chain_summary, conjuncts
from pacsym.terms.substitution import SubstitutionError, substitute
from pacsym.terms.term import BINDERS, OUTCOME_BINDERS, RELATIONS, Term, free_variables, subterms, var
from pacsym.terms.types import INT, REAL

ORDERS = ("<", "<=", ">", ">=")
MAX_STEPS = 8  # in a chain to be proved, and among the earlier steps that a proof may draw on
# A claims file cannot state an iterate, and the others have no value that a student could work out.
_UNUSABLE = OUTCOME_BINDERS | (set(BINDERS) - {"sum", "prod", "integral", "maximum", "minimum"}) | {"call"}


@dataclass(frozen=True)
class Assertion:
    """A relation that a theorem asserts, with what its proof may draw on."""

    formula: Term
    hints: tuple[Hint, ...] = ()
    earlier: tuple[Assertion, ...] = field(default=(), compare=False, repr=False)
    links: tuple[Assertion, ...] = ()  # if it sums up a chain


Window = tuple[Assertion, ...]  # consecutive links of a chain


@dataclass(frozen=True, eq=False)
class ExamTheorem:
    name: str
    source: str
    topics: tuple[str, ...]  # its folder, its file and its name
    assumptions: tuple[Term, ...]
    steps: tuple[Assertion, ...]
    chains: tuple[Window, ...]
    definitions: Mapping[str, Term]  # for each name, a use whose arguments are variables
    block: Block
    before: Mapping[str, ExamTheorem] = field(repr=False)  # the theorems that its hints name

    @property
    def statements(self) -> list[Assertion]:
        """The two ends of each chain, then each step."""
        ends = [summary for chain in self.chains if len(chain) <= MAX_STEPS and (summary := summed_up(chain))]
        return list({statement.formula: statement for statement in (*ends, *self.steps)}.values())


def windows(chain: Window, length: int) -> Iterator[tuple[Window, tuple[Term, ...]]]:
    """Each run of that many links, with their formulas."""
    for start in range(len(chain) - length + 1):
        window = chain[start : start + length]
        yield window, tuple(link.formula for link in window)


def lines_of(links: Sequence[Term]) -> list[Term]:
    """a, b and c, from a <= b and b <= c."""
    return [links[0].args[0], *(link.args[1] for link in links)]


def summed_up(links: Sequence[Assertion]) -> Assertion | None:
    if len(links) == 1:
        return links[0]
    ends = chain_summary([link.formula for link in links])
    return Assertion(ends, links=tuple(links)) if ends else None


def visible_parts(*terms: Term) -> list[Term]:
    """The subterms that are printed, each as often as it is."""
    inside = [arg for term in terms for arg in term.args[term.op == "defined" :]]
    return [*terms, *visible_parts(*inside)] if terms else []


def printed_size(*terms: Term) -> int:
    return len(visible_parts(*terms))


def is_numeric(term: Term) -> bool:
    return not (term.is_random or first_beyond_scalars([term])) and all(
        part.op not in _UNUSABLE and not part.parameters and quantity_source(part.name) is None
        for part in subterms(term)
    )


def theorems_of(documents: Iterable[Document]) -> list[ExamTheorem]:
    """The theorems with something to ask about. Nothing is taken on trust: each use proves them anew."""
    scopes: dict[int, dict[str, ExamTheorem]] = {}

    def scope_of(document: Document) -> dict[str, ExamTheorem]:
        if id(document) not in scopes:
            scope = {name: theorem for used in document.uses for name, theorem in scope_of(used).items()}
            uses = _definitions(document.blocks)
            topics = (document.path.resolve().parent.name, document.path.stem)
            for block in document.blocks:
                if block.kind == "theorem" and (theorem := _theorem(block, topics, uses, scope)):
                    scope[block.name] = theorem
            scopes[id(document)] = scope
        return scopes[id(document)]

    found: list[ExamTheorem] = []
    for document in documents:
        own = {id(block) for block in document.blocks}
        found += [theorem for theorem in scope_of(document).values() if id(theorem.block) in own]
    return found


def _formulas(block: Block) -> list[Term]:
    return [*(line.formula for line in block.assumptions), *(s.formula for s in block.steps if s.formula)]


def _definitions(blocks: Sequence[Block]) -> dict[str, Term]:
    formulas = [formula for block in blocks for formula in _formulas(block)]
    uses: dict[str, Term] = {}
    for part in visible_parts(*formulas):
        shown = part.args[1:]
        if part.op == "defined" and all(arg.op == "var" for arg in shown) and len({*shown}) == len(shown):
            uses.setdefault(part.name, part)
    return uses


def _theorem(
    block: Block, topics: tuple[str, ...], uses: Mapping[str, Term], scope: Mapping[str, ExamTheorem]
) -> ExamTheorem | None:
    definitions = {**uses, **_definitions([block])}
    letters = _letters_for_quantities(block)

    def relations(formula: Term) -> Iterator[Term | None]:
        for part in conjuncts(substitute(_explainable(formula, definitions), letters)):
            yield part if part.op in RELATIONS and is_numeric(part) else None

    assumptions = [part for line in block.assumptions for part in relations(line.formula) if part]
    steps: list[Assertion] = []
    runs: list[list[Assertion]] = [[]]
    so_far = None  # what the last run says of its two ends
    for step in block.steps:
        for formula in relations(step.formula) if step.formula else [None]:
            if formula is None or formula.op == "!=":
                runs.append([])
                continue
            steps.append(Assertion(formula, step.hints, tuple(steps[-MAX_STEPS:])))
            so_far = chain_summary([so_far, formula]) if runs[-1] and so_far else None
            if so_far is None:
                runs.append([])
                so_far = formula
            runs[-1].append(steps[-1])
    names = [variable.name for variable in free_variables(*assumptions, *(s.formula for s in steps))]
    if not steps or len(set(map(name_to_latex, names))) < len(names):
        return None
    hinted = {getattr(hint, "name", "") for step in block.steps for hint in step.hints}
    return ExamTheorem(
        block.name,
        block.source,
        (*topics, block.name),
        tuple(dict.fromkeys(assumptions)),
        tuple(steps),
        tuple(tuple(run) for run in runs if len(run) > 1),
        definitions,
        block,
        {name: scope[name] for name in sorted(hinted) if name in scope},
    )


def _letters_for_quantities(block: Block) -> dict[Term, Term]:
    """In LaTeX notes |H| is a variable. It gets a plain name, so that no LaTeX of the notes is ever run."""
    formulas = _formulas(block)
    taken = {name_to_latex(part.name) for part in subterms(*formulas) if part.name} | {"e"}
    letters = {}
    for variable in free_variables(*formulas):
        source = quantity_source(variable.name)
        if source and variable.type in (INT, REAL):
            own = re.findall(r"[a-zA-Z]", re.sub(r"\\[a-zA-Z]+", "", source))
            if letter := next((x for x in (*own, *ascii_uppercase) if x not in taken), None):
                taken.add(letter)
                letters[variable] = var(letter, variable.type)
    return letters


def _explainable(term: Term, definitions: Mapping[str, Term]) -> Term:
    """Writes out each definition that the paper could not state."""
    if term.op != "defined":
        return term.with_args(tuple(_explainable(arg, definitions) for arg in term.args))
    model = definitions.get(term.name)
    if model and is_numeric(term) and not term.is_formula and len(model.args) == len(term.args):
        try:
            meaning = substitute(model.args[0], dict(zip(model.args[1:], term.args[1:], strict=True)))
        except SubstitutionError:
            meaning = None
        if meaning and expanded(meaning) is expanded(term):
            return term.with_args((term.args[0], *(_explainable(a, definitions) for a in term.args[1:])))
    return _explainable(term.args[0], definitions)


def differing_parts(left: Term, right: Term) -> list[tuple[Term, Term]]:
    """The two sides, then what is left of them as each layer that they share is peeled off."""
    differing = [pair for pair in zip(left.args, right.args, strict=False) if pair[0] is not pair[1]]
    shared = (left.op, len(left.args)) == (right.op, len(right.args)) and left.op not in (*BINDERS, "defined")
    return [(left, right), *(differing_parts(*differing[0]) if shared and len(differing) == 1 else [])]
