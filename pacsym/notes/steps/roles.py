"""Tells a display's steps from its definitions, hypotheses and statements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pacsym.language.setting import Doubt
from pacsym.notes.context.facts import Fact, FactSource, Kind, Lasts, quantified
from pacsym.notes.context.in_force import FactsInForce
from pacsym.notes.context.letters import is_symbol, letter_of, letters_in
from pacsym.notes.context.shapes import Quantifier, is_head, is_recurrence, placed_by, places_letters
from pacsym.notes.context.surroundings import surroundings_of
from pacsym.notes.displays.links import Chain, Link
from pacsym.notes.displays.qualifiers import ASKED, SUPPOSED
from pacsym.notes.formulas.abbreviations import DENSITIES
from pacsym.notes.phrases import display_words
from pacsym.notes.prose.events import NEUTRAL, LeadIn
from pacsym.notes.prose.moods import DEFINING_MOODS
from pacsym.notes.sources import vocabulary
from pacsym.notes.syntax.layout import laid_out
from pacsym.notes.syntax.nodes import Node, Nodes, spell, unbracketed, walk
from pacsym.notes.syntax.separators import has

STEP, DEFINITION, HYPOTHESIS, STATEMENT = "step", "definition", "hypothesis", "statement"
CLAIMED = "claimed: "  # marks the left side of a statement among what has been used
_UNASSERTED = ("want", "iff", "retract")


@dataclass
class Roles:
    of: dict[Link, str] = field(default_factory=dict)
    facts: list[Fact] = field(default_factory=list)
    later: list[Fact] = field(default_factory=list)  # doubts about the displays after it
    doubts: list[Doubt] = field(default_factory=list)
    is_asserted: bool = True  # as against wanted, hoped for or denied


def written(first: Nodes, links: Sequence[Link]) -> list[Node]:
    return [*first, *(node for link in links for node in (link.sign, *link.right))]


def assign_roles(chains: Sequence[Chain], lead: LeadIn, context: FactsInForce, part: str) -> Roles:
    """`part` is the kind of the theorem-like part that holds the display, if any."""
    keywords = {directive.keyword for directive in lead.display.directives if not directive.whole_file}
    roles = Roles(is_asserted=lead.mood not in (*_UNASSERTED, "hope", "deny") and part != "conjecture")
    for position, chain in enumerate(chains):
        roles.of |= dict.fromkeys(chain.links, STEP)
        if "given" in keywords:
            lead = replace(lead, mood="where", adjoins=True, restricts=True)
        elif keywords - {"by"}:  # the author has said how to check it
            lead, part = replace(lead, mood="conclude"), ""
        _RoleAssigner(chain, lead, context, part, roles).assign(position, len(chains))
        nodes, place = written(chain.first, chain.links), chain.links[0].sign.token.place
        if lead.mood in _UNASSERTED and part != "theorem":  # the next displays may only rephrase it
            author = FactSource(place, f"${spell(nodes)}$ is not asserted")
            roles.later.append(author.doubt(letters_in(nodes), Lasts.SENTENCE))
        elif any(link.unread == ASKED for link in chain.links):  # the next displays may take it as met
            roles.later.append(
                FactSource(place, f"${spell(nodes)}$").doubt(letters_in(nodes), Lasts.PARAGRAPH)
            )
        elif part == "theorem" and has(nodes, vocabulary.ARROWS):  # its proof takes the premise for granted
            roles.later += [FactSource(place, f"the premise of ${spell(nodes)}$").doubt(letters_in(nodes))]
    heads = [spell(fact.head) for fact in roles.facts if fact.kind is Kind.DEFINITION]
    roles.facts = [f.as_doubt() if f.head and heads.count(spell(f.head)) > 1 else f for f in roles.facts]
    return roles


@dataclass
class _RoleAssigner:
    chain: Chain
    lead: LeadIn
    context: FactsInForce
    part: str
    roles: Roles

    def assign(self, position: int, count: int) -> None:
        chain, mood = self.chain, self.lead.mood
        first, has_arrow = chain.links[0], any(link.sign.text in vocabulary.ARROWS for link in chain.links)
        if not has_arrow:
            self.explicit_definitions()
        if self.roles.of[first] != STEP:
            pass
        elif not has_arrow and self.defines():
            self.give([first], DEFINITION, chain.first)
            # In `f(x) = N(x; 0, 1) = ...`, the second link recalls what the name stands for.
            if len(chain.links) > 1 and chain.links[1].sign.text == "=" and _is_opaque(first.right):
                self.roles.of[chain.links[1]] = STATEMENT
        elif self.part == "assumption" and mood in (NEUTRAL, "suppose", *DEFINING_MOODS):
            self.give(chain.links, HYPOTHESIS, chain.first)
        elif self.lead.names_event:
            self.roles.of |= dict.fromkeys(chain.links, DEFINITION)
        elif (mood == "suppose" or not self.is_claimed()) and self.supposes(position, count):
            self.give(chain.links, DEFINITION if self.part == "definition" else HYPOTHESIS, chain.first)
        elif mood in _UNASSERTED or self.part in ("theorem", "conjecture"):
            self.roles.of |= {link: STATEMENT for link in chain.links if self.roles.of[link] == STEP}
        elif self.part == "definition" and mood != "conclude":
            self.give(chain.links if has_arrow else [first], DEFINITION, chain.first)
        elif self.quotes():
            self.roles.of |= dict.fromkeys(chain.links if has_arrow else [first], STATEMENT)
        elif mood == NEUTRAL and self.context.frame.has_prose and is_recurrence(chain.first, first.right):
            self.roles.doubts.append(Doubt(first.sign.token.place, "it may be another rule of update"))
        elif self.may_define_anew():
            self.roles.doubts.append(Doubt(first.sign.token.place, "it may define its left side anew"))
        elif len(chain.links) == 1 and self.may_be_a_rule():
            self.roles.doubts.append(Doubt(first.sign.token.place, "its sentence may only name it"))

    def may_define_anew(self) -> bool:
        """A bare formula for a function may open a slide or a section, where an earlier one had another."""
        head, lead = self.chain.first, self.lead
        is_formula = len(head) == 2 and is_head(head) and self.chain.links[0].sign.text == "="
        is_opening = len(self.context.frames) > 1 and not self.context.frame.has_prose
        return is_formula and is_opening and lead.mood == NEUTRAL and not self.is_undefined(head)

    def may_be_a_rule(self) -> bool:
        """As after "the stopping criterion is", "it updates" or "the normal equations read"."""
        head, link, lead = self.chain.first, self.chain.links[0], self.lead
        if link.sign.text != "=":
            return lead.follows_verb
        is_update = is_symbol(head) and letter_of(head[0]) in letters_in(link.right)
        is_bare = lead.follows_verb or (lead.mood == NEUTRAL and lead.has_words)
        is_equation = lead.solves or not display_words.listed("equation").isdisjoint(lead.words)
        return is_equation or (is_bare and is_update) or (is_bare and spell(link.right) == "0")

    def explicit_definitions(self) -> None:
        left = self.chain.first
        for link in self.chain.links:
            sign = link.sign
            if sign.text in vocabulary.DEFINING and left and link.right:
                may_turn = sign.text == "=:" or sign.detail or left is not self.chain.first
                is_named_first = left is self.chain.first and sign.text == ":=" and _is_one_thing(left)
                if may_turn and is_head(link.right) and (sign.text == "=:" or not is_head(left)):
                    self.give([replace(link, right=left)], DEFINITION, link.right)
                    self.roles.of[link] = DEFINITION
                elif is_head(left) or is_named_first:
                    self.give([link], DEFINITION, left)
            left = link.right

    def defines(self) -> bool:
        """Whether its first link gives a meaning to its left side."""
        head, link, lead = self.chain.first, self.chain.links[0], self.lead
        is_introduced = lead.has_words or self.part == "definition"
        if link.sign.text not in ("=", r"\equiv") or not link.right or not is_introduced or self.is_claimed():
            return False
        is_rule = is_recurrence(head, link.right)
        if (lead.rewrites or lead.mood == "where") and is_head(head) and not self.is_undefined(head):
            return False
        if lead.mood == "define" or (lead.mood in DEFINING_MOODS and lead.adjoins):
            return is_head(head) or is_rule or (lead.mood == "define" and _is_one_thing(head))
        if lead.mood not in (NEUTRAL, "name", "suppose", *DEFINING_MOODS):
            return False
        if self.part in ("theorem", "conjecture") and lead.mood in (NEUTRAL, "name"):
            return False
        if not is_rule and (not is_head(head) or letter_of(head[0]) in letters_in(link.right)):
            return False
        if is_rule or len(head) > 1:
            return not self.context.is_used(form_of(head)) and self.is_undefined(head)
        return self.context.is_new(letter_of(head[0]))

    def is_claimed(self) -> bool:
        """A proof may recall what its theorem's left side means, but may not define it."""
        return self.part == "proof" and self.context.is_used(CLAIMED + spell(self.chain.first))

    def is_undefined(self, head: Nodes) -> bool:
        around = surroundings_of(self.context, frozenset([letter_of(head[0])]))
        heads = [fact.head or fact.nodes[: len(head)] for fact in (*around.definitions, *around.granted)]
        return spell(head) not in map(spell, heads)

    def supposes(self, position: int, count: int) -> bool:
        chain, lead = self.chain, self.lead
        nodes = written(chain.first, chain.links)
        if SUPPOSED in (chain.unread, *(link.unread for link in chain.links)):
            return True
        if lead.mood == "solve":
            is_equation = [link.sign.text for link in chain.links] == ["="]
            is_solved = count == 1 and is_symbol(chain.first)
            return (position == 0 or chain.in_system) and is_equation and not is_solved
        is_placing = places_letters(nodes) and bool(lead.has_words)
        is_bounded = lead.mood in DEFINING_MOODS and lead.adjoins and (is_placing or lead.restricts)
        if is_bounded or lead.mood in ("suppose", "if", "introduce", "case", "choose"):
            is_short = len(chain.links) == 1 or lead.mood in ("suppose", "if") or is_placing
            return is_short and (lead.adjoins or (is_placing and lead.mood in ("suppose", "introduce")))
        is_first = all(self.context.is_new(letter) for s in placed_by(nodes) for letter in s.letters)
        is_typing = chain.links[0].sign.text in (r"\sim", r"\in", r"\to")
        in_statement = self.part in ("theorem", "conjecture")
        is_neutral = lead.mood in DEFINING_MOODS or (lead.mood in (NEUTRAL, "name") and not in_statement)
        return is_neutral and is_placing and is_typing and is_first

    def quotes(self) -> bool:
        """A known result is recalled, or a quantity that pacsym cannot interpret is said to be something."""
        head, lead = self.chain.first, self.lead
        is_equation = self.chain.links[0].sign.text == "="
        defines = lead.mood == "define" and not lead.rewrites and is_equation
        if lead.mood == "quote" or defines or (lead.mood == "where" and lead.adjoins):
            return len(self.chain.links) == 1 or _is_one_thing(head)
        is_named = lead.mood == "name" or (lead.mood == NEUTRAL and lead.follows_verb)
        return is_named and is_equation and _is_opaque(head) and self.is_undefined(head)

    def give(self, links: Sequence[Link], role: str, first: Nodes) -> None:
        self.roles.of |= dict.fromkeys(links, role)
        nodes = written(first, links)
        author = FactSource(links[0].sign.token.place, f"${spell(nodes)}$")
        is_equation = len(links) == 1 and links[0].sign.text in ("=", ":=", "=:", r"\equiv")
        is_definition = role == DEFINITION and is_equation
        defines = is_definition and first
        facts = author.defined(first, links[0].right) if defines else author.stated(nodes, False)
        lasts = self.lead.lasts
        if role == DEFINITION:
            is_choice = self.lead.mood == "choose" and not all(
                map(self.context.is_new, letters_in(first[:1]))
            )
            lasts = Lasts.PARAGRAPH if is_choice else Lasts.PART
        elif self.lead.mood == "solve":
            lasts = Lasts.PARAGRAPH
        is_meant = self.part != "definition" or is_definition or self.lead.mood in ("suppose", "introduce")
        for fact in self.qualified(list(facts), links):
            fact = fact.unsure() if role == HYPOTHESIS and self.lead.is_hedged else fact
            self.roles.facts.append(replace(fact if is_meant else fact.as_doubt(), lasts=lasts))

    def qualified(self, facts: list[Fact], links: Sequence[Link]) -> Iterator[Fact]:
        """What stands beside a relation, such as `x > 0`, says for which values it is given."""
        chain, place = self.chain, links[0].sign.token.place
        remarks = [laid_out(remark, place) for link in links for remark in link.remarks]
        beside = [*chain.conditions, *(nodes for link in links for nodes in link.conditions), *remarks]
        conditions = list(map(unbracketed, beside))
        placed = [[s for s in placed_by(nodes) if is_symbol(s.nodes)] for nodes in conditions]
        is_restricted = (chain.restricted or any(link.restricted for link in links)) and not remarks
        is_unread = chain.unread or any(link.unread for link in links)
        is_unread = is_unread or any(node.kind == "error" for fact in facts for node in walk(fact.nodes))
        if is_restricted or self.lead.is_partial or is_unread or not all(placed):
            yield from (fact if fact.kind is Kind.TYPE else fact.as_doubt() for fact in facts)
            return
        quantifiers = [
            Quantifier(subject.nodes[0], nodes if subject is subjects[-1] else ())
            for nodes, subjects in zip(conditions, placed, strict=True)
            for subject in subjects
        ]
        ranging = letters_in([quantifier.letter for quantifier in quantifiers])
        for fact in facts:
            general = quantified(fact, [*self.lead.quantifiers, *quantifiers])
            is_about_others = quantifiers and ranging.isdisjoint(fact.written_letters)
            yield fact.as_doubt() if is_about_others and fact.kind is not Kind.TYPE else general


def form_of(head: Nodes) -> str:
    """`f(x)` and `f(0)` speak of one function, but `p(x)` and `p(y)` of two densities."""
    is_function = len(head) == 2 and is_head(head) and head[0].text not in DENSITIES
    return letter_of(head[0]) + "(" if is_function else spell(head)


def _is_opaque(nodes: Nodes) -> bool:
    return _is_one_thing(nodes) and not nodes[0].is_operator and not is_symbol(nodes)


def _is_one_thing(nodes: Nodes) -> bool:
    """As `f(x)`, `\\|x\\|` and `\\mathrm{KL}[P \\| Q]` are."""
    if not nodes or has(nodes, vocabulary.BINARY):
        return False
    if len(nodes) == 1:
        return nodes[0].is_name or nodes[0].opens(r"\lVert", r"\langle")
    return len(nodes) == 2 and nodes[0].is_name and nodes[1].opens("(", "[") and nodes[1].sup is None
