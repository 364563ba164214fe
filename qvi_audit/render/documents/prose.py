"""Prose: text with $mathematics$, `code`, **emphasis**, and links [[id]] or [[id|words]]. The rest is only text.

A link to a work has a target that starts with SOURCE, and its words are a place in that work. An id may be followed by
VARIANT and more, which names the same result in another form, as with other constants.
"""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

KINDS = {"printed": "In the paper", "repair": "Repairs", "sharper": "Sharper theorems"}
SOURCE = "source-"
PAPER = SOURCE + "azar2012sample"
VARIANT = "::"

_MARKED = re.compile(
    r"\$(?P<mathematics>[^$]+)\$|`(?P<code>[^`]+)`|\*\*(?P<strong>[\w ,.]+)\*\*"
    r"|\[\[(?P<target>[\w.:/-]+)(?:\|(?P<words>.+?))?\]\](?!\])"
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
                output += self.link(match["target"], match["words"] and self(match["words"]))
            else:
                output += getattr(self, str(match.lastgroup))(match[str(match.lastgroup)])
            done = match.end()
        return output + self.words(prose[done:])


def formulas_in(prose: str) -> list[str]:
    return [match["mathematics"] for match in _MARKED.finditer(prose) if match["mathematics"]]


def bare_id(target: str) -> str:
    return target.partition(VARIANT)[0]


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
    return prose and prose[0].upper() + prose[1:] + ("" if prose.endswith((".", "?")) else ".")
