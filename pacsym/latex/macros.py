"""What a macro is, and the ways in which documents define one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pacsym.errors import NOWHERE
from pacsym.latex.stream import END_OF_FILE, Stream
from pacsym.latex.tokens import SPACE, Source, Token, joined, tokenize

# A body that holds one of these is a program, which only TeX could run.
_PROGRAMMING = re.compile(
    r"\\(if(?!f$|mmode$).*|If.*|.*@.*|csname|expandafter|noexpand|futurelet|afterassignment|loop|foreach)$"
)
_XPARSE = re.compile(r"\s*[+!]*(?:([mos])|O\{([^{}]*)\})")


@dataclass(frozen=True)
class Parameter:
    kind: str  # m: mandatory; o: in brackets; s: a star; <: a beamer overlay; u: runs until `tokens`
    tokens: tuple[Token, ...] = ()  # the default of an optional one


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token | int, ...]  # a number stands for that parameter
    prefix: tuple[str, ...] = ()  # what must follow the name, as in \def\pair(#1,#2)
    opaque: bool = False  # its meaning is not known, so it stays as it is

    def expand(self, call: Token, stream: Stream) -> list[Token]:
        for text in self.prefix:
            stream.accept(text)
        arguments = [_argument(parameter, call, stream) for parameter in self.parameters]
        result: list[Token] = []
        for part in self.body:
            if isinstance(part, int):
                result += arguments[part]
            else:
                result.append(_moved(part, call))
        return result


OPAQUE = Macro((), (), opaque=True)
Definition = tuple[str, Macro]


def _moved(token: Token, call: Token) -> Token:
    return Token(token.text, call.source, call.offset, call.depth + 1, token.frozen)


def _argument(parameter: Parameter, call: Token, stream: Stream) -> list[Token]:
    match parameter.kind:
        case "m":
            return stream.argument()
        case "u":
            return stream.until(call, [token.text for token in parameter.tokens])
        case "s":
            stream.accept("*")
            return []
    given = stream.optional(*("<>" if parameter.kind == "<" else "[]"))
    return [_moved(token, call) for token in parameter.tokens] if given is None else given


def _lex(text: str) -> list[Token]:
    return tokenize(Source(text, NOWHERE))


def _macro(parameters: Sequence[Parameter], tokens: Sequence[Token], prefix: Sequence[str] = ()) -> Macro:
    if tokens and tokens[0].text == r"\@ifstar" and not parameters:
        # The idiom that swaps a paired delimiter with its starred form. A star changes only the size.
        rest_of_body = Stream(tokens[1:])
        starred, plain = rest_of_body.argument(), rest_of_body.argument()
        if joined(starred).rstrip("*") == joined(plain).rstrip("*") and not rest_of_body.peek():
            return _macro([Parameter("s")], starred)
    if any(_PROGRAMMING.match(token.text) for token in tokens):
        return OPAQUE
    body: list[Token | int] = []
    rest = iter(tokens)
    for token in rest:
        following = next(rest, token) if token.text == "#" else None
        if following is None:
            body.append(token)
        elif following.text in [str(n + 1) for n in range(len(parameters))]:
            body.append(int(following.text) - 1)
        else:
            body.append(following)
    return Macro(tuple(parameters), tuple(body), tuple(prefix))


def builtin(signature: str, body: str) -> Macro:
    return _macro([Parameter(kind) for kind in signature], _lex(body))


def _name(stream: Stream) -> str:
    stream.accept("*")
    return joined(stream.argument())


def _counted_parameters(stream: Stream) -> list[Parameter]:
    count = joined(stream.optional() or [])
    default = stream.optional()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return parameters if default is None else [Parameter("o", tuple(default)), *parameters[1:]]


def _command(stream: Stream) -> Iterator[Definition]:
    overlay = [Parameter("<")] if stream.optional("<", ">") is not None else []
    name = _name(stream)
    yield name, _macro(_counted_parameters(stream) + overlay, stream.argument())


def _environment(stream: Stream) -> Iterator[Definition]:
    stream.optional("<", ">")
    name = _name(stream)
    yield rf"\begin{{{name}}}", _macro(_counted_parameters(stream), stream.argument())
    yield rf"\end{{{name}}}", _macro([], stream.argument())


def _def(stream: Stream) -> Iterator[Definition]:
    name = joined(stream.argument())
    prefix: list[Token] = []
    delimiters: list[list[Token]] = []
    while stream.peek() not in ("{", "}", END_OF_FILE):
        token = stream.waiting.pop()
        if token.text == "#":
            delimiters.append([])
            if stream.peek().isdigit():
                stream.single()
        elif token.text != SPACE:
            (delimiters[-1] if delimiters else prefix).append(token)
    parameters = [Parameter("u" if ending else "m", tuple(ending)) for ending in delimiters]
    yield name, _macro(parameters, stream.argument(), [token.text for token in prefix])


def _document_command(stream: Stream) -> Iterator[Definition]:
    name, signature, body = _name(stream), joined(stream.argument()), stream.argument()
    parameters = [
        Parameter(kind or "o", tuple(_lex(default))) for kind, default in _XPARSE.findall(signature)
    ]
    yield name, OPAQUE if _XPARSE.sub("", signature).strip() else _macro(parameters, body)


def _operator(stream: Stream) -> Iterator[Definition]:
    yield _name(stream), _macro([], [*_lex(r"\operatorname{"), *stream.argument(), *_lex("}")])


def _paired(stream: Stream, with_body: bool = False) -> Iterator[Definition]:
    name = _name(stream)
    parameters = _counted_parameters(stream) if with_body else [Parameter("m")]
    left, right = stream.argument(), stream.argument()
    inside = stream.argument() if with_body else _lex("#1")
    macro = _macro(parameters, [*_lex(r"\left"), *left, *inside, *_lex(r"\right"), *right])
    # A star and a size come before the arguments.
    body = tuple(part + 2 if isinstance(part, int) else part for part in macro.body)
    yield name, macro if macro.opaque else Macro((Parameter("s"), Parameter("o"), *parameters), body)


DEFINERS: dict[str, Callable[[Stream], Iterator[Definition]]] = {
    **dict.fromkeys(
        (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"), _command
    ),
    **dict.fromkeys((r"\newenvironment", r"\renewenvironment"), _environment),
    **dict.fromkeys((r"\def", r"\gdef", r"\edef", r"\xdef"), _def),
    **{rf"\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Provide", "Declare")},
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": lambda stream: _paired(stream, with_body=True),
}

# Commands that change only how a formula looks, by their parameters and what is left of them.
_PRESENTATION = {
    (
        "",
        "",
    ): """displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed
        pause xspace relax protect allowbreak nobreak mathstrut strut small footnotesize scriptsize tiny large
        Large normalsize hfill centering boldmath delimsize noindent ignorespaces""",
    (
        "m",
        "#1",
    ): """ensuremath boxed Aboxed mathrel mathbin mathord mathopen mathclose mathpunct mathinner lefteqn
        mathclap mathllap mathrlap shoveleft shoveright AtBeginDocument cancel bcancel xcancel""",
    ("om", "#2"): "smash",
    ("m", ""): "vphantom index footnote marginpar",
    ("m", r"\quad"): "phantom hphantom",
    ("sm", r"\quad"): "hspace",
    ("sm", ""): "tag vspace",
    ("o", ""): "displaybreak MoveEqLeft",
    ("<m", "#2"): "uncover visible alert structure action",
    ("<", ""): "onslide",
    ("<om", ""): "color",
    ("<omm", "#4"): "textcolor mathcolor",
}
STANDARD: dict[str, Macro] = {
    **{"\\" + name: builtin(*form) for form, names in _PRESENTATION.items() for name in names.split()},
    r"\intertext": builtin("m", r"\\"),
    r"\shortintertext": builtin("m", r"\\"),
    r"\nicefrac": builtin("mm", r"\frac{#1}{#2}"),
    r"\sfrac": builtin("mm", r"\frac{#1}{#2}"),
}
PACKAGES: dict[str, dict[str, Macro]] = {
    "physics": {
        r"\abs": builtin("sm", r"\left|#2\right|"),
        r"\norm": builtin("sm", r"\left\|#2\right\|"),
        r"\dd": builtin("", r"\mathrm{d}"),
    }
}
