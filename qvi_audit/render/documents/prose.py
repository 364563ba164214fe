"""Prose: text with $mathematics$, `code`, **emphasis**, and links [[id]] or [[id|words]]. The rest is only text."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

KINDS = {"printed": "In the paper", "repair": "Repairs", "sharper": "Sharper theorems"}

_MARKED = re.compile(
    r"\$(?P<mathematics>[^$]+)\$|`(?P<code>[^`]+)`|\*\*(?P<strong>[\w ,.]+)\*\*"
    r"|\[\[(?P<target>[\w.-]+)(?:\|(?P<words>.+?))?\]\](?!\])"
)


class Style(NamedTuple):
    """How a medium writes each kind of span. `link` takes a target and its words, already written, or None."""

    words: Callable[[str], str]
    mathematics: Callable[[str], str]
    code: Callable[[str], str]
    strong: Callable[[str], str]
    link: Callable[[str, str | None], str]

    def __call__(self, prose: str) -> str:
        output, done = "", 0
        for match in _MARKED.finditer(prose):
            output += self.words(prose[done : match.start()])
            if match["target"]:
                words = match["words"] or printed_name(match["target"])
                output += self.link(match["target"], words and self(words))
            else:
                output += getattr(self, str(match.lastgroup))(match[str(match.lastgroup)])
            done = match.end()
        return output + self.words(prose[done:])


def printed_name(identifier: str) -> str | None:
    """What the paper calls a claim that it numbers."""
    match = re.fullmatch(r"(lemma|theorem|eq)-(\d+)", identifier)
    return match and (f"Equation ({match[2]})" if match[1] == "eq" else f"{match[1].title()} {match[2]}")


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def links(identifiers: Iterable[str]) -> str:
    return listed(f"[[{identifier}]]" for identifier in identifiers)


def sentence(prose: str) -> str:
    return prose[:1].upper() + prose[1:] + "." * (not prose.endswith((".", "?")))
