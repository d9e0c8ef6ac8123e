"""From expanded tokens to nodes: arguments, scripts, fonts and numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from pacsym.errors import Place
from pacsym.notation.latex_names import GREEK, unescaped_name
from pacsym.notes.phrases import display_words
from pacsym.notes.sources import spacing, vocabulary
from pacsym.notes.sources.stream import END_OF_FILE, Stream
from pacsym.notes.sources.text import CITATION, cited, is_arithmetic, plain
from pacsym.notes.sources.tokens import SPACE, Source, Token, joined, tokenize
from pacsym.notes.sources.vocabulary import GAP, LINKS, standard
from pacsym.notes.syntax.bare_names import with_bare_names
from pacsym.notes.syntax.brackets import MAX_NESTING, paired
from pacsym.notes.syntax.environments import ARRANGING, read_environment
from pacsym.notes.syntax.errors import Unreadable
from pacsym.notes.syntax.nodes import NATURAL, Node, Nodes, ends_operand, spell, walk
from pacsym.notes.syntax.separators import has, split

_FUSED = {"<=": r"\le", ">=": r"\ge", "<<": r"\ll", ">>": r"\gg", "==": "=", "=>": r"\implies"}
_FUSED |= {sign: sign for sign in vocabulary.DEFINING}
_FUSED |= {r"\not=": r"\ne", r"\not\in": r"\notin", r"\arg\min": r"\argmin", r"\arg\max": r"\argmax"}
_FUSED |= {r"\not\le": ">", r"\not\ge": "<", r"\not<": r"\ge", r"\not>": r"\le"}
_LENGTH = re.compile(r"-?[0-9.,]*\s*(pt|mm|cm|em|ex|in|\\[a-z]+)")
_BY_DEFINITION = re.compile(r"(d[eé]f\.?|Delta|triangle)")
_IN_LAW = re.compile(r"[dDL]|law|loi|dist")
_APPROXIMATE = re.compile(r"sim|cdot|\.|.*toinfty")
_OVERLAY = re.compile(r"<[0-9+][0-9+.,\- ]*>|<-[0-9]+>")
_CANCELLING = (r"\cancel", r"\bcancel", r"\xcancel")
_BRACED_AS_ONE = vocabulary.NAMED | vocabulary.BIG_OPERATORS
_SPLIT_NAMES = (r"\mathbb{V}ar", r"\mathbb{C}ov")
IID = "iid"  # the detail of a \sim that bears this mark


def read_nodes(tokens: Sequence[Token], depth: int = 0) -> list[Node]:
    """The nodes of a formula, with its brackets paired. What cannot be laid out is an `error` node."""
    try:
        return [node for node in paired(flat_nodes(tokens, depth)) if depth == 0 or node.sign != r"\quad"]
    except Unreadable as error:
        return [error_node(error)]


def laid_out(latex: str, place: Place) -> list[Node]:
    return read_nodes(tokenize(Source(latex, place)), depth=1)


def error_node(error: Unreadable) -> Node:
    return Node("error", error.cause, error.token)


def flat_nodes(tokens: Sequence[Token], depth: int = 0) -> list[Node]:
    """The nodes of a formula, with the brackets of its outermost level left as symbols."""
    if tokens and depth > MAX_NESTING:
        return [Node("error", f"braces are nested more than {MAX_NESTING} deep", tokens[0])]
    return NodeBuilder(tokens, depth).read()


class NodeBuilder:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.stream, self.depth = Stream(tokens), depth
        self.nodes: list[Node] = []
        self.tight = False
        self.width = 0.0  # of the spaces since the last node
        self.comments: list[tuple[int, Node]] = []  # each with the number of nodes before it
        self.lefts: list[int | None] = []  # for each open \left, where it starts if it is unseen

    def read(self) -> list[Node]:
        while self.stream.peek() != END_OF_FILE:
            self.tight &= self.stream.waiting[-1].text != SPACE
            token = self.stream.single()
            text = standard(token.text)
            self.take(token if text == token.text else token._replace(text=text))
            if token.text == r"\ln":
                self.nodes[-1].detail = NATURAL
        for count, comment in self.comments if self.nodes else ():
            self.nodes[min(max(count - 1, 0), len(self.nodes) - 1)].comments += (comment,)
        nodes = with_bare_names(self.nodes)
        pieces, signs = split(nodes, (r"\over", r"\choose"))
        if len(signs) != 1 or self.depth == 0:
            return nodes
        command = r"\frac" if signs[0].text == r"\over" else r"\binom"
        try:
            return [Node("command", command, signs[0].token, tuple(map(paired, pieces)))]
        except Unreadable as error:
            return [error_node(error)]

    def add(self, kind: str, text: str, token: Token, *parts: list[Node], detail: str = "") -> None:
        self.nodes.append(Node(kind, text, token, parts, detail, tight=self.tight))
        self.tight = True

    def argument(self) -> list[Node]:
        return self.inner(self.argument_tokens())

    def inner(self, tokens: Sequence[Token]) -> list[Node]:
        return read_nodes(tokens, self.depth + 1)

    def flat(self, tokens: Sequence[Token]) -> list[Node]:
        return flat_nodes(tokens, self.depth + 1)

    def argument_tokens(self) -> list[Token]:
        braced = self.stream.peek() == "{"
        tokens = self.stream.argument()
        # TeX lets x_\mathcal{H} and x^\frac12 go without braces.
        text = standard(joined(tokens))
        if not braced and self.depth < MAX_NESTING:
            takes_one = text in vocabulary.FONTS or text in (r"\text", r"\sqrt")
            for _ in range(vocabulary.ARITY.get(text, int(takes_one))):
                opening, closing = (tokens[0]._replace(text=brace) for brace in "{}")
                tokens += [opening, *self.stream.argument(), closing]
        return tokens

    def take(self, token: Token) -> None:
        text = token.text
        self.width = self.width + spacing.WIDTHS[text] if text in spacing.WIDTHS else 0.0
        if text in spacing.WIDTHS or text in ("$", r"\(", r"\)"):
            self.space(token)
        elif text in "0123456789" or (text == "." and self.digit_follows() and not self.after_operand()):
            self.number(token)
        elif text.isalpha() or text[1:] in GREEK and text[0] == "\\":
            self.add("letter", text, token)
        elif text in ("^", "_", "'", "²", "³"):
            self.script(token)
        elif text == "{":
            self.brace(token, self.stream.until(token, ["}"]))
        elif text[0] == "\\" and len(text) > 2:
            self.command(token)
        else:
            if text == r"\\":
                self.row_spacing()
            self.symbol(token)

    def space(self, token: Token) -> None:
        """Thin spaces in a row add up to a gap."""
        if self.width >= spacing.SMALLEST_GAP and self.stream.peek() not in (*spacing.WIDTHS, "^", "_"):
            self.add("symbol", GAP, token, detail=spacing.NARROW * (self.width < spacing.SURE_GAP))
        self.tight = False

    def comment(self, token: Token, tokens: list[Token]) -> None:
        inner = NodeBuilder((), self.depth + 1)
        inner.prose(tokens, token, may_be_name=False)
        self.comments.append((len(self.nodes), Node("comment", token.text, token, (inner.nodes,))))

    def after_operand(self) -> bool:
        return bool(self.nodes) and ends_operand(self.nodes[-1])

    def digit_follows(self) -> bool:
        return bool(re.match("[0-9]", self.stream.upcoming(1)))

    def number(self, token: Token) -> None:
        text = token.text
        while more := re.match(
            r"[0-9]|(\.|\{,\})(?=[0-9])|(\\[,; ]| )(?=[0-9]{3}(?![0-9]))", self.stream.upcoming(6)
        ):
            del self.stream.waiting[-(3 if more[0] == "{,}" else 1) :]
            text += "" if more[2] else more[0]
        self.add("number", text, token)

    def symbol(self, token: Token) -> None:
        last = self.nodes[-1] if self.nodes else None
        if last and last.is_bare and last.sign + token.text in _FUSED and last.sign:
            last.rewrite(_FUSED[last.sign + token.text])
        elif last and last.sign + token.text == "!=" and self.tight and self.is_set_apart(last):
            last.rewrite(r"\ne")
        elif last and last.sign == "." and token.text == "." and self.stream.accept("."):
            last.rewrite(r"\dots")
        elif token.text.startswith("\\") and token.text not in vocabulary.KNOWN:
            arguments = []
            self.overlay()
            while self.stream.peek() == "{":
                arguments.append(self.argument())
            self.add("symbol", token.text, token, *arguments)
        else:
            self.add("symbol", token.text, token)

    def is_set_apart(self, node: Node) -> bool:
        """`x != y`, as against `n!= m`."""
        offset = node.token.offset
        return node.token.source.text[max(offset - 1, 0) : offset + 3].startswith(" != ")

    def overlay(self) -> None:
        """The `<2->` of a beamer command holds no relations."""
        if self.stream.upcoming(1) == "<" and _OVERLAY.match(self.stream.upcoming(20)):
            self.stream.optional("<", ">")

    def row_spacing(self) -> None:
        if self.stream.upcoming(1) == "*":
            self.stream.single()
        if self.stream.upcoming(1) == "[" and _LENGTH.match(self.stream.upcoming(12)[1:]):
            self.stream.optional()

    def script(self, token: Token) -> None:
        base = self.nodes[-1] if self.nodes else None
        if base is None or base.sign in ("&", r"\\", r"\quad"):
            self.add("error", f"nothing comes before this '{token.text}'", token)
        elif token.text == "'":
            base.primes += 1
        elif (base.sub if token.text == "_" else base.sup) is not None:
            self.add("error", f"a second '{token.text}' needs braces", token)
        elif token.text in "²³":
            base.sup = [Node("number", str(unicodedata.digit(token.text)), token)]
        else:
            one_digit = self.stream.peek().isdigit()
            script = self.argument()
            while token.text == "^" and script and script[0].sign == r"\prime":
                base.primes += 1
                del script[0]
            if token.text == "_":
                base.sub = script or None
            else:
                base.sup = script or None
            if one_digit and self.digit_follows():
                self.add("error", f"only one digit follows '{token.text}'; put the number in braces", token)
        self.tight = False

    def brace(self, token: Token, tokens: list[Token]) -> None:
        """Braces are not seen on the page, so they group nothing unless a script follows."""
        nodes = self.flat(tokens)
        has_script = self.stream.peek() in ("^", "_", "'")
        is_argument = has(self.nodes[-1:], _BRACED_AS_ONE) and has(nodes[1:], vocabulary.SIGNS)
        try:
            whole = paired(nodes) if has_script or is_argument else []
        except Unreadable:
            whole = []
        if is_argument and _looks_shorter(self.nodes[-1], whole):
            why = f"the braces of {{{spell(whole)}}} do not show on the page; use brackets"
            self.add("error", why, token)
        elif has_script and whole and (len(whole) > 1 or whole[0].sup is not None):
            self.add("brace", "", token, whole)
        elif has_script and not nodes:
            self.add("brace", "", token, [])
        else:
            self.nodes += nodes
            self.tight = False

    def command(self, token: Token) -> None:
        text = token.text
        if size := vocabulary.SIZE.fullmatch(text):
            self.delimiter((size[1] or size[2])[:1], is_paired=bool(size[1]))
        elif text in vocabulary.FONTS:
            self.stream.accept("*")
            self.font(text, self.stream.argument(), token)
        elif text in vocabulary.FONT_SWITCHES:
            self.font(vocabulary.FONT_SWITCHES[text], self.stream.rest(), token)
        elif text == r"\text":
            self.overlay()
            self.prose(self.stream.argument(), token)
        elif text in vocabulary.BOXES:
            self.stream.accept("*")
            for _ in range(vocabulary.BOXES[text]):
                self.stream.argument()
            while self.stream.optional() is not None:
                pass
            self.prose(self.stream.argument(), token)
        elif text in (r"\tag", *vocabulary.NOTES):
            self.comment(token, self.stream.main_argument())
        elif text == vocabulary.INTERTEXT:
            self.add("symbol", r"\\", token)
            self.comment(token, self.stream.argument())
        elif text in (r"\eqno", r"\leqno"):
            self.comment(token, self.stream.rest())
        elif text in _CANCELLING:
            inside = self.stream.argument()
            if standard(joined(inside)) in LINKS:
                self.stream.push([token._replace(text=r"\not"), *inside])
            elif self.stream.peek() in ("^", "_") or any(standard(t.text) in LINKS for t in inside):
                self.add("error", f"cannot tell what is left after this {text}", token)
            else:
                self.brace(token, inside)
        elif text == r"\xrightarrow":
            below = self.stream.optional() or []
            self.add("command", text, token, self.argument() or self.inner(below))
        elif text in vocabulary.ARITY:
            self.add("command", text, token, *[self.argument() for _ in range(vocabulary.ARITY[text])])
        elif text == r"\sqrt":
            degree = self.stream.optional()
            self.add("command", text, token, self.argument(), *[self.inner(degree)] if degree else [])
        elif text in (r"\overset", r"\underset"):
            self.stacked(token)
        elif text in vocabulary.BRACES:
            self.nodes += self.flat(self.stream.argument())
            if self.stream.accept(vocabulary.BRACES[text]):
                label = self.flat(self.argument_tokens())
                self.comments.append((len(self.nodes), Node("comment", text, token, (label,))))
        elif text in vocabulary.CITING or text in (r"\cite", r"\label"):
            labels = tuple(label.strip() for label in self.stream.name().split(","))
            self.add("text", CITATION, token)
            self.nodes[-1].references = labels if text in vocabulary.CITING else ()
        elif text in (r"\mathop", r"\boxed"):
            self.brace(token, self.stream.argument())
        elif text.startswith(r"\begin{"):
            read_environment(self, token)
        elif not ARRANGING.fullmatch(text):
            self.symbol(token)

    def delimiter(self, side: str, is_paired: bool) -> None:
        if self.stream.peek() in (END_OF_FILE, "{", "}"):
            return
        token = self.stream.single()
        text = standard(token.text)
        if is_paired and side == "l":
            self.lefts.append(len(self.nodes) if text == "." else None)
        unseen = self.lefts.pop() if is_paired and side == "r" and self.lefts else None
        if unseen is not None and text in ("|", r"\rvert") and self.stream.peek() in ("_", "^"):
            self.nodes.insert(unseen, Node("symbol", "[", token))  # F(x) between two limits
            text = "]"
        elif side in ("l", "r") and text in (*vocabulary.BARS, "<", ">"):
            opening = vocabulary.BARS.get(text, r"\langle")
            text = opening if side == "l" else vocabulary.BRACKETS[opening]
        elif side == "m" and text == "|":
            text = r"\mid"
        if text in vocabulary.ARITY or text == r"\sqrt":
            self.add("error", f"{text} is not a bracket", token)
        elif text != ".":
            self.add("symbol", text, token)

    def font(self, font: str, tokens: list[Token], token: Token) -> None:
        written = "".join(t.text for t in tokens if t.text != SPACE and t.text not in spacing.WIDTHS)
        written = unescaped_name(written) if font == r"\mathit" else written
        upright = font in (r"\mathrm", r"\operatorname")
        if upright and written == "mod":
            self.add("symbol", r"\bmod", token)
        elif font == r"\mathrm" and written in display_words.listed("and", "or", "upright"):
            self.add("text", written, token)
        elif re.fullmatch(r"(\w|\\_)+(-[A-Za-z]{2,})*", written) and "_" not in written.replace(r"\_", ""):
            word = written.replace(r"\_", "_")
            if "\\" + word in vocabulary.NAMED and font != r"\mathit":
                self.symbol(token._replace(text=standard("\\" + word)))
                self.nodes[-1].detail = NATURAL * (word == "ln")
            elif word in ("ar", "ov") and spell(self.nodes[-1:]) + word in _SPLIT_NAMES:
                self.nodes[-1].rewrite(self.nodes[-1].text + word)
            elif word.isdigit() and word != "1":
                self.nodes += self.flat(tokens)
            else:
                self.add("word", word, token, detail=r"\mathrm" if upright else font)
        else:
            nodes = self.flat(tokens)
            self.nodes += nodes if upright else [_styled(node, font) for node in nodes]

    def prose(self, tokens: list[Token], token: Token, may_be_name: bool = True) -> None:
        tokens, references = cited(tokens)
        pieces: list[list[Token]] = [[]]
        braces = 0  # those open in a formula, whose dollars belong to a box inside it
        for part in tokens:
            braces += (part.text == "{") - (part.text == "}") if len(pieces) % 2 == 0 else 0
            if part.text in ("$", r"\(", r"\)") and braces <= 0:
                pieces.append([])
            else:
                pieces[-1].append(part)
        for position, piece in enumerate(pieces):
            text, is_whole = plain(piece), len(pieces) == 1 and may_be_name
            if position % 2 or is_arithmetic(text):
                self.nodes += self.flat(piece)
            elif is_whole and text.strip() in display_words.listed("iff", "implies"):
                arrow = r"\iff" if text.strip() in display_words.listed("iff") else r"\implies"
                self.add("symbol", arrow, token)
            elif is_whole and self.is_name(text.lstrip() if self.stream.peek() == "(" else text):
                self.font(r"\mathrm", [token._replace(text=text.lstrip())], token)
            elif text.strip() in vocabulary.PUNCTUATION:
                self.add("symbol", text.strip(), token)
            elif text.strip():
                self.add("text", text.strip(), token)
                self.nodes[-1].references = references

    def is_name(self, text: str) -> bool:
        """Whether `\\text{pen}` names something, as against a word of a remark."""
        if not re.fullmatch(r"[^\W\d_][^\W_]*(-[^\W_]+)*", text) or display_words.is_one("linking", text):
            return False
        following = standard(self.stream.peek())
        if following in ("(", "[", "_", "^") or vocabulary.SIZE.fullmatch(following) or self.depth > 0:
            return True
        set_apart = not self.nodes or self.nodes[-1].sign in ("&", r"\\", r"\quad", *vocabulary.PUNCTUATION)
        if following == "&" and (not self.nodes or self.nodes[-1].sign == r"\\"):
            return True
        return not set_apart or following in vocabulary.RELATIONS | vocabulary.BINARY

    def stacked(self, token: Token) -> None:
        label, nodes = self.argument(), self.argument()
        written = re.sub(r"\\(math[a-z]+|text)|[\\{} ]", "", spell(label))
        is_cancelled = any(node.kind == "number" for node in nodes)  # by the number that is written over it
        if len(nodes) != 1 or is_cancelled:
            self.add("error", f"cannot read this {token.text}", token)
            return
        base = nodes[0]
        if len(label) == 1 and label[0].sign in vocabulary.RELATIONS:  # one sign made of two
            base.sub = label
        if base.sign in LINKS:
            base.references = tuple(cited for node in walk(label) for cited in node.references)
            words = " ".join(node.text for node in walk(label) if node.kind in ("text", "word"))
            base.reason = words or spell(label)
        if base.sign == "=" and _BY_DEFINITION.fullmatch(written):
            base.rewrite(":=")
            base.detail = "either way"
        elif base.sign == "=" and _IN_LAW.fullmatch(written):
            base.rewrite(r"\sim")
        elif base.sign == r"\sim" and written.replace(".", "").lower() == IID:
            base.detail = IID
        elif base.sign in vocabulary.COMPARISONS and _APPROXIMATE.fullmatch(written):
            base.rewrite(r"\approx")
        elif base.sign not in LINKS:
            base = replace(base, sub=label) if token.text == r"\underset" else replace(base, sup=label)
        self.nodes.append(base)


def _looks_shorter(operator: Node, argument: Nodes) -> bool:
    """On the page, `\\log{1 + x}` ends at the plus. So does a sum, if the next term lacks its index."""
    index = {node.text for node in (operator.sub or [])[:1] if operator.sign in vocabulary.BIG_OPERATORS}
    terms, signs = split(argument[1:], vocabulary.SIGNS)
    return bool(signs) and index.isdisjoint(node.text for node in walk(terms[-1]))


def _styled(node: Node, font: str) -> Node:
    if node.kind == "command" and node.is_name:  # a bold \hat{x} is not the plain one
        return replace(node, parts=([_styled(part, font) for part in node.inside],))
    return replace(node, kind="word", detail=font) if node.kind == "letter" else node
