"""Reading the LaTeX in which symbols, templates and prose are written. Whatever it does not know becomes text."""

import re
from functools import cache

from qvi_engine.typeset.glyphs import ACCENTS, FONTS, GLYPHS, TYPED, Glyph, Role
from qvi_engine.typeset.tree import EMPTY, Fenced, Group, Node, Quotient, Root, Row, Scripted, Slot, Words

MAX_NESTING = 60  # of braces and brackets; a deeper formula is only text

_TOKEN = re.compile(
    r"#\[\d\]|#\{\d+\}|#\d|\\text(?:tt|it|rm)?\{[^{}]*\}|\\(?:max|min)\\nolimits|\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S",
    re.DOTALL,
)
_SIZING = re.compile(r"\\([bB]igg?[lrm]?|left|right|(no)?limits)")  # the layout finds the sizes itself


@cache
def parse(latex: str, template: bool = False) -> Row:
    """In a `template`, #1, #[1] and #{12} are slots."""
    try:
        return _Parser(latex, template).row(0, until="")
    except RecursionError:
        return (Words(latex, typewriter=True),)


class _Parser:
    def __init__(self, latex: str, template: bool) -> None:
        self.pending = [token for token in reversed(_TOKEN.findall(latex)) if not _SIZING.fullmatch(token)]
        self.template = template

    def row(self, depth: int, until: str) -> Row:
        """Up to the closing brace, or the end. A closing bracket ends the last one that is open, of whatever shape."""
        nodes: list[Node] = []
        outer: list[tuple[list[Node], Glyph]] = []  # for each open bracket, what came before it
        while self.pending and (token := self.pending.pop()) != until:
            if token in "^_'":
                base = nodes.pop() if nodes else EMPTY
                nodes.append(_scripted(base, token, EMPTY if token == "'" else self._argument(depth)))
                continue
            node = self._node(token, depth + len(outer) + 1)
            if isinstance(node, Glyph) and node.role == Role.OPENING:
                outer.append((nodes, node))
                nodes = []
            elif isinstance(node, Glyph) and node.role == Role.CLOSING and outer:
                before, opening = outer.pop()
                nodes = [*before, Fenced(opening, tuple(nodes), node)]
            else:
                nodes.append(node)
        return (*(node for before, opening in outer for node in (*before, opening)), *nodes)

    def _argument(self, depth: int) -> Node:
        if not self.pending or self.pending[-1] in "}^_'":
            return EMPTY
        token = self.pending.pop()
        if token[0].isdigit() and len(token) > 1:  # as in TeX, it is one digit
            self.pending += reversed(_TOKEN.findall(token[1:]))
            token = token[0]
        return self._node(token, depth + 1)

    def _body(self, depth: int) -> Row:
        node = self._argument(depth)
        return node.body if isinstance(node, Group) and not node.command else (node,)

    def _node(self, token: str, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise RecursionError
        if known := GLYPHS.get(token) or TYPED.get(token):
            return known
        if token == "{":
            return Group(self.row(depth, until="}"))
        if token in ACCENTS or token in FONTS:
            return Group(self._body(depth), token)
        if token in (r"\frac", r"\tfrac", r"\dfrac", r"\binom"):
            return Quotient(self._body(depth), self._body(depth), token)
        if token == r"\sqrt" and self.pending[-1:] != ["["]:
            return Root(self._body(depth))
        if token.startswith("#") and len(token) > 1 and self.template:
            return Slot(int(token.strip("#[]{}")) - 1, "[" in token)
        if words := re.fullmatch(r"\\text(\w*)\{(.*)\}", token, re.DOTALL):
            return Words(
                re.sub(r"\\char(\d\d|1[01]\d|12[0-6]) ", lambda code: chr(int(code[1])), words[2]), words[1] == "tt"
            )
        if token.isascii() and token[0].isalnum():
            return Glyph(token, token, Role.NUMBER if token[0].isdigit() else Role.LETTER)
        return Words(token, typewriter=True)


def _scripted(base: Node, mark: str, script: Node) -> Scripted:
    """A second script of one kind, which TeX would refuse, goes on the whole."""
    if not isinstance(base, Scripted):
        return Scripted(base, ((mark, script),))
    marks = [written for written, _ in base.scripts]
    raised = "^" in marks or ("'" in marks and marks[-1] != "'")
    if ("_" in marks) if mark == "_" else raised:
        return Scripted(Group((base,)), ((mark, script),))
    return Scripted(base.base, (*base.scripts, (mark, script)))
