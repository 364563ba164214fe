"""The dependency graph as SVG. Its edges come from the printed proofs, from the kernel's, and from the repairs."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise
from textwrap import wrap

from qvi_audit.render.documents import terminal
from qvi_audit.render.documents.prose import printed_name
from qvi_audit.render.documents.web import tag
from qvi_audit.render.exposition.accounts import status
from qvi_audit.reporting.layout import Edge, Point, arrange
from qvi_audit.verdicts.verdict import Verdict

NODES = {
    "refuted": "false",
    "gap": "true; the printed proof has a gap",
    "proved": "true",
    "repair": "repair",
    "sharper": "sharper",
    "unsettled": "not settled",
}
EDGES = {
    "broken": "carries a failure into a printed proof",
    "printed": "is used by a printed proof",
    "kernel": "is used by the checked proof alone",
    "mends": "is repaired by",
}

_WIDTH, _HEIGHT, _COLUMN, _ROW, _MARGIN = 122, 34, 166, 44, 4
_LETTERS = 19  # in a line of a label


def edges(verdicts: Sequence[Verdict]) -> dict[Edge, str]:
    """The kind of each edge between these claims."""
    found: dict[Edge, str] = {}
    for verdict in verdicts:
        failing = {gap.id for gap in verdict.gaps}
        found |= {(s.id, verdict.id): "broken" if s.id in failing else "printed" for s in verdict.printed_steps}
    for verdict in verdicts:
        found |= {(used, verdict.id): "kernel" for used in verdict.uses if (used, verdict.id) not in found}
    for verdict in verdicts:
        if verdict.statement == "refuted":
            found |= {(verdict.id, repair): "mends" for repair in verdict.replacements}
    ids = {verdict.id for verdict in verdicts}
    return {edge: kind for edge, kind in found.items() if set(edge) <= ids}


def _centre(point: Point) -> tuple[float, float]:
    return _MARGIN + _WIDTH / 2 + point[0] * _COLUMN, round(_MARGIN + _HEIGHT / 2 + point[1] * _ROW, 1)


def _edge(edge: Edge, kind: str, route: list[Point]) -> str:
    """Level through a column, and curved between two."""
    centres, half = [_centre(point) for point in route], _WIDTH / 2
    path = f"M{centres[0][0] + half:g} {centres[0][1]:g}"
    for place, ((x0, y0), (x1, y1)) in enumerate(pairwise(centres)):
        pull = (_COLUMN - _WIDTH) / 2
        path += f"H{x0 + half:g}" * bool(place)
        path += f"C{x0 + half + pull:g} {y0:g} {x1 - half - pull:g} {y1:g} {x1 - half - 5:g} {y1:g}"
    return tag("path", "", d=path, class_=f"edge {kind}", data_from=edge[0], data_to=edge[1])


def _node(verdict: Verdict, point: Point) -> str:
    x, y = _centre(point)
    lines = wrap(printed_name(verdict.id) or verdict.id, _LETTERS, max_lines=2, placeholder="…")
    box = tag("rect", "", x=f"{x - _WIDTH / 2:g}", y=f"{y - _HEIGHT / 2:g}", width=f"{_WIDTH}", height=f"{_HEIGHT}")
    top = y + 4 - 6.5 * (len(lines) - 1)
    label = "".join(tag("text", escape(line), x=f"{x:g}", y=f"{top + 13 * i:g}") for i, line in enumerate(lines))
    hint = tag("title", escape(f"{terminal.prose(verdict.claim.title)}: {NODES[status(verdict)]}"))
    numbered = " numbered" * bool(printed_name(verdict.id))
    return tag("a", hint + box + label, href=f"#{verdict.id}", class_=f"node {status(verdict)}{numbered}")


def _in_the_story(verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Those with an edge, less the sharper theorems that no proof of a printed claim or of a repair uses."""
    kept, kinds = {verdict.id for verdict in verdicts if verdict.claim.kind != "sharper"}, edges(verdicts)
    while used := {source for source, target in kinds if target in kept} - kept:
        kept |= used
    joined = {end for edge in kinds if set(edge) <= kept for end in edge}
    return [verdict for verdict in verdicts if verdict.id in joined]


def graph(candidates: Sequence[Verdict]) -> str:
    verdicts = _in_the_story(candidates)
    kinds = edges(verdicts)
    layout = arrange([verdict.id for verdict in verdicts], list(kinds))
    drawn = [_edge(edge, kinds[edge], layout.routes[edge]) for edge in reversed(kinds)]
    drawn += [_node(verdict, layout.places[verdict.id]) for verdict in verdicts]
    centres = [_centre(point) for route in (layout.places.values(), *layout.routes.values()) for point in route]
    width = max(x for x, _ in centres) + _WIDTH / 2 + _MARGIN
    height = max(y for _, y in centres) + _HEIGHT / 2 + _MARGIN
    style = f"max-width:{width:g}px;min-width:{0.7 * width:.0f}px"
    return tag("svg", "\n".join(drawn), viewBox=f"0 0 {width:g} {height:g}", class_="graph", style=style)


def legend(verdicts: Sequence[Verdict]) -> str:
    """It also defines the arrowheads."""
    head = tag("path", "", d="M0 0L7 3L0 6z")
    shape = {"markerWidth": "7", "markerHeight": "6", "refX": "2", "refY": "3", "markerUnits": "userSpaceOnUse"}
    keys = []
    for kind in (kind for kind in NODES if kind in map(status, verdicts)):
        swatch = tag("g", tag("rect", "", x="1", y="1", width="26", height="12"), class_=f"node {kind}")
        keys.append((swatch, NODES[kind]))
    for kind, meaning in EDGES.items():
        marker = tag("marker", head, id=f"arrow-{kind}", class_=kind, orient="auto", **shape)
        keys.append((marker + tag("path", "", d="M0 7H22", class_=f"edge {kind}"), meaning))
    items = (tag("li", tag("svg", picture, width="28", height="14") + f" {escape(words)}") for picture, words in keys)
    return tag("ul", "".join(items), class_="legend")
