"""What a macro is, and the ways in which documents define one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from pacsym.errors import NOWHERE
from pacsym.notes.sources.stream import END_OF_FILE, Stream
from pacsym.notes.sources.tokens import DISPLAY_ENVIRONMENTS, SPACE, Source, Token, joined, tokenize
from pacsym.notes.sources.vocabulary import TABLES

MAX_EXTENDED_TOKENS = 2_000

# A body that holds one of these is a program, which only TeX could run.
_PROGRAMMING = re.compile(
    r"\\(?!(iff|ifmmode|input@path|g@addto@macro)$)"
    r"([iI]f.*|.*@.*|csname|expandafter|noexpand|futurelet|afterassignment|loop|foreach)$"
)
# The expander follows these tests, or reads both of their branches.
_TEST = re.compile(r"\\(ifthenelse|ifbool|iftoggle|IfFileExists)")
_SWITCH = re.compile(
    r"\\if(?!(x\Z|f\Z|cat|csname|[hv]mode|[hv]box|void|inner|eof|dim|then|def(?!ined)|undef|cs|str|blank|num.|bool"
    r"|toggle|inlist|empty|mt|no|value))[A-Za-z]+"
)
_XPARSE = re.compile(r"\s*[+!]*(?:([mosb])|O\{([^{}]*)\})")
_OPENS_DISPLAY = re.compile(rf"\\\[|\\(begin\{{)?({DISPLAY_ENVIRONMENTS})\*?\}}?")
_CLOSES_DISPLAY = re.compile(rf"\\\]|\\end\{{?({DISPLAY_ENVIRONMENTS})\*?\}}?")
_MAY_DISPLAY = re.compile(
    rf"\\\[|\$\$|\\begin ?\{{({DISPLAY_ENVIRONMENTS})\*?\}}|\\(input|include|subfile) ?\{{"
)
DISPLAY_NAMES = DISPLAY_ENVIRONMENTS.split("|")
_BRACKETS = {"(": ")", "[": "]", "|": "|"}


@dataclass(frozen=True)
class Parameter:
    # m: mandatory; o: in brackets; s: a star; <: a beamer overlay; u: runs until `tokens`;
    # b: the body of an environment; q: in any kind of brackets, which are kept
    kind: str
    tokens: tuple[Token, ...] = ()  # the default of an optional one


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: tuple[Token | int, ...]  # a number stands for that parameter
    prefix: tuple[str, ...] = ()  # what must follow the name, as in \def\pair(#1,#2)
    opaque: bool = False  # its meaning is not known, so it stays as it is
    may_display: bool = False  # it is opaque, and its code opens a display or reads a file

    def expand(self, call: Token, stream: Stream) -> list[Token]:
        if self.parameters and call.text[-1].isalpha():
            stream.skip_spaces()
        for text in self.prefix:
            stream.accept(text)
        arguments = [_argument(parameter, call, stream) for parameter in self.parameters]
        parts = (arguments[part] if isinstance(part, int) else [_moved(part, call)] for part in self.body)
        return [token for part in parts for token in part]

    @property
    def meaning(self) -> list[str | int]:
        return [part if isinstance(part, int) else part.text for part in self.body]

    @property
    def branches(self) -> bool:
        return any(_TEST.fullmatch(str(part)) or _SWITCH.fullmatch(str(part)) for part in self.meaning)

    @property
    def closes_display(self) -> bool:
        return any(_CLOSES_DISPLAY.fullmatch(str(part)) for part in self.meaning)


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
        case "b":
            return stream.environment_body(call)
        case "q":
            return _quantity(call, stream)
        case "s":
            stream.accept("*")
            return []
    given = stream.optional(*("<>" if parameter.kind == "<" else "[]"))
    return [_moved(token, call) for token in parameter.tokens] if given is None else given


def _quantity(call: Token, stream: Stream) -> list[Token]:
    if stream.peek().lower() in (r"\big", r"\bigg"):
        stream.single()
    if closing := _BRACKETS.get(opening := stream.peek()):
        inside = stream.bracketed(stream.single(), closing)
    else:
        opening, inside, closing = r"\{", stream.argument(), r"\}"
    left, right = _lex(rf"\left{opening}"), _lex(rf"\right{closing}")
    return [*(_moved(t, call) for t in left), *inside, *(_moved(t, call) for t in right)]


def _lex(text: str) -> list[Token]:
    return tokenize(Source(text, NOWHERE))


def _macro(parameters: Sequence[Parameter], tokens: Sequence[Token], prefix: Sequence[str] = ()) -> Macro:
    if tokens and tokens[0].text == r"\@ifstar" and not parameters:
        # The idiom that swaps a paired delimiter with its starred form. A star changes only the size.
        rest_of_body = Stream(tokens[1:])
        starred, plain = rest_of_body.argument(), rest_of_body.argument()
        if joined(starred).rstrip("*") == joined(plain).rstrip("*") and not rest_of_body.peek():
            return _macro([Parameter("s")], starred)
    if _is_program(tokens):
        return unknown(tokens)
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


def _is_program(tokens: Sequence[Token]) -> bool:
    code = [token.text for token in tokens if _PROGRAMMING.match(token.text)]
    switches = [text for text in code if not _TEST.fullmatch(text)]
    if not switches:
        return False
    closed = sum((token.text == r"\fi") - (token.text == r"\ifmmode") for token in tokens)
    return closed != len(switches) or not all(map(_SWITCH.fullmatch, switches))


def unknown(*codes: Sequence[Token | int]) -> Macro:
    """A macro whose code cannot be followed."""
    text = "".join(part.text for code in codes for part in code if isinstance(part, Token))
    return replace(OPAQUE, may_display=bool(_MAY_DISPLAY.search(text)))


def _builtins(table: Sequence[Sequence[str]]) -> dict[str, Macro]:
    macros = {names: _macro([*map(Parameter, kinds)], _lex(body)) for names, kinds, body in table}
    return {name: macro for names, macro in macros.items() for name in names.split()}


def alias(text: str) -> Macro:
    """A macro for what this token means to TeX, even if the author redefines it."""
    return Macro((), (Token(text, Source(text, NOWHERE), 0, frozen=True),))


def extended(macro: Macro | None, tokens: Sequence[Token]) -> Macro:
    more = _macro([], tokens)
    if more.opaque or (macro and (macro.opaque or macro.parameters or len(macro.body) > MAX_EXTENDED_TOKENS)):
        return OPAQUE
    return Macro((), (macro.body if macro else ()) + more.body)


def _counted_parameters(stream: Stream) -> list[Parameter]:
    count = joined(stream.optional() or [])
    default = stream.optional()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return parameters if default is None else [Parameter("o", tuple(default)), *parameters[1:]]


def _command(stream: Stream) -> Iterator[Definition]:
    overlay = [Parameter("<")] if stream.optional("<", ">") is not None else []
    name = stream.name()
    yield name, _macro(_counted_parameters(stream) + overlay, stream.argument())


def _environment(stream: Stream) -> Iterator[Definition]:
    stream.optional("<", ">")
    name = stream.name()
    return _halves(name, _counted_parameters(stream), stream.argument(), stream.argument())


def _unprinted(stream: Stream) -> Iterator[Definition]:
    """An environment whose body is left out, or is printed as code."""
    stream.optional()
    return _halves(stream.name(), [Parameter("b")], [], [])


def _collecting_environment(stream: Stream) -> Iterator[Definition]:
    """The `environ` package's, whose code has the body as `\\BODY`."""
    name, parameters, code = stream.name(), _counted_parameters(stream), stream.argument()
    return _around_body(name, parameters, code + (stream.optional() or []))


def _document_environment(stream: Stream) -> Iterator[Definition]:
    name, parameters = stream.name(), _signature(stream)
    opening, closing = stream.argument(), stream.argument()
    if parameters is None:
        return _halves(name, [], _lex(r"\program@") + opening, closing)
    if parameters[-1:] == [Parameter("b")]:
        body = f"#{len(parameters)}"
        code = _replaced([*opening, *closing], body, _lex(r"\BODY"))
        return _around_body(name, parameters[:-1], code)
    if any(token.text == "#" for token in closing):
        return _around_body(name, parameters, [*opening, *_lex(r"\BODY"), *closing])
    return _halves(name, parameters, opening, closing)


def _replaced(tokens: Sequence[Token], parameter: str, replacement: Sequence[Token]) -> list[Token]:
    result: list[Token] = []
    for token in tokens:
        result.append(token)
        if joined(result[-2:]) == parameter:
            result[-2:] = replacement
    return result


def _around_body(name: str, parameters: list[Parameter], code: list[Token]) -> Iterator[Definition]:
    body = _lex(f"#{len(parameters) + 1}")
    filled = [part for token in code for part in (body if token.text == r"\BODY" else [token])]
    if not _macro([], filled).opaque:
        return _halves(name, [*parameters, Parameter("b")], filled, [])
    middle = next((index for index, token in enumerate(code) if token.text == r"\BODY"), len(code))
    return _halves(name, parameters, _lex(r"\program@") + code[:middle], code[middle + 1 :])


def _halves(
    name: str, parameters: list[Parameter], opening: list[Token], closing: list[Token]
) -> Iterator[Definition]:
    """Of an environment that only TeX could run, all that is kept is the display that it makes."""
    opening, closing = _named(opening), _named(closing)
    begin, end = _macro(parameters, opening), _macro([], closing)
    if begin.opaque or end.opaque:
        opens = [token for token in opening if _OPENS_DISPLAY.fullmatch(token.text)]
        closes = [token for token in closing if _CLOSES_DISPLAY.fullmatch(token.text)]
        if not begin.opaque:
            endings = [token for token in closing if re.match(r"\\end(?!csname)|\\]|\$", token.text)]
            end = Macro((), tuple(endings))
        elif opens and closes:
            begin, end = Macro(tuple(parameters), tuple(opens[:1])), Macro((), tuple(closes[:1]))
        else:
            end = OPAQUE
    yield rf"\begin{{{name}}}", begin
    yield rf"\end{{{name}}}", end


def _named(code: Sequence[Token]) -> list[Token]:
    """With one token for each `\\begin{name}`, `\\end{name}` and `\\csname name\\endcsname` of a display."""
    result: list[Token] = []
    for token in code:
        result.append(token)
        if token.text in ("}", r"\endcsname"):
            starts = (n for n in range(3, 7) if joined(result[-n:][:1]) in (r"\begin", r"\end", r"\csname"))
            if length := next(starts, 0):
                text = re.sub(r"^\\csname *(.*?) *\\endcsname$", r"\\\1", joined(result[-length:]))
                if re.fullmatch(r"\\(begin|end)\{[A-Za-z]+\*?\}", text) or text in _DISPLAY_COMMANDS:
                    result[-length:] = [token._replace(text=text)]
    return result


def _def(stream: Stream) -> Iterator[Definition]:
    name = joined(stream.argument())
    prefix: list[Token] = []
    delimiters: list[list[Token]] = []
    while stream.waiting and stream.waiting[-1].text not in ("{", "}", END_OF_FILE):
        token = stream.waiting.pop()
        if token.text == "#":
            delimiters.append([])
            if stream.peek().isdigit():
                stream.single()
        elif token.text != SPACE or (delimiters and not joined(delimiters[-1][-1:]).startswith("\\")):
            (delimiters[-1] if delimiters else prefix).append(token)
    parameters = [Parameter("u" if ending else "m", tuple(ending)) for ending in delimiters]
    yield name, _macro(parameters, stream.argument(), [token.text for token in prefix])


def _signature(stream: Stream) -> list[Parameter] | None:
    signature = joined(stream.argument())
    if _XPARSE.sub("", signature).strip():
        return None
    return [Parameter(kind or "o", tuple(_lex(default))) for kind, default in _XPARSE.findall(signature)]


def _document_command(stream: Stream) -> Iterator[Definition]:
    name, parameters, body = stream.name(), _signature(stream), stream.argument()
    yield name, unknown(body) if parameters is None else _macro(parameters, body)


def _operator(stream: Stream) -> Iterator[Definition]:
    yield stream.name(), _macro([], [*_lex(r"\operatorname{"), *stream.argument(), *_lex("}")])


def _paired(stream: Stream, with_body: bool = False) -> Iterator[Definition]:
    name = stream.name()
    parameters = _counted_parameters(stream) if with_body else [Parameter("m")]
    left, right = stream.argument(), stream.argument()
    inside = stream.argument() if with_body else _lex("#1")
    macro = _macro(parameters, [*_lex(r"\left"), *left, *inside, *_lex(r"\right"), *right])
    # A star and a size come before the arguments.
    body = tuple(part + 2 if isinstance(part, int) else part for part in macro.body)
    yield name, macro if macro.opaque else Macro((Parameter("s"), Parameter("o"), *parameters), body)


_VERBS = ("New", "Renew", "Provide", "Declare")
_DEFINERS: dict[str, Callable[[Stream], Iterator[Definition]]] = {
    r"\newcommand \renewcommand \providecommand \DeclareRobustCommand": _command,
    r"\newrobustcmd \renewrobustcmd \providerobustcmd": _command,
    r"\excludecomment \excludeversion": _unprinted,
    r"\DefineVerbatimEnvironment \newtcblisting \lstnewenvironment": _unprinted,
    r"\includecomment \includeversion": lambda stream: _halves(stream.name(), [], [], []),
    r"\newenvironment \renewenvironment": _environment,
    r"\def \gdef \edef \xdef": _def,
    **{rf"\{verb}DocumentCommand \{verb}ExpandableDocumentCommand": _document_command for verb in _VERBS},
    **{rf"\{verb}DocumentEnvironment": _document_environment for verb in _VERBS},
    r"\NewEnviron \RenewEnviron": _collecting_environment,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": lambda stream: _paired(stream, with_body=True),
}
DEFINERS = {name: definer for names, definer in _DEFINERS.items() for name in names.split()}

# `\equation` and `\endequation` are the two halves of the environment.
_DISPLAY_COMMANDS = {
    f"\\{prefix}{name}{star}": alias(f"\\{half}{{{name}{star}}}")
    for name in DISPLAY_NAMES
    for star in ("", "*")
    for prefix, half in (("", "begin"), ("end", "end"))
}
STANDARD = _DISPLAY_COMMANDS | _builtins(TABLES["macros"]["standard"])
STANDARD[r"\shortintertext"] = alias(r"\intertext")
PACKAGES = {name: _builtins(table) for name, table in TABLES["packages"].items()}
