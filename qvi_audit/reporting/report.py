"""Writing the report's files."""

from base64 import b64encode
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from string import Template

from joblib import Parallel, delayed

from numeric.inputs import InputError
from qvi_audit.output.atomic import replacing
from qvi_audit.render.documents import terminal, tex, web
from qvi_audit.render.documents.blocks import Heading
from qvi_audit.reporting.contents import HALVES, TITLE, Contents
from qvi_audit.reporting.figures import constants_plot, plots
from qvi_audit.reporting.graph import graph, legend
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts.constant_table import constants

NOTE_ROOM = 44  # ems in a line of the note


def write_report(directory: str | PathLike[str]) -> list[Path]:
    """Write index.html, audit.tex and the figures, and return their paths. Nothing else in the directory changes.

    No old file is replaced until all the new ones are on disk.
    """
    folder = Path(directory)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot use {folder} as the report's directory: {error.strerror}") from None
    files = report_files()
    with ExitStack() as stack:
        for name, content in files.items():
            file = stack.enter_context(replacing(folder / name))
            file.write(content)
            file.flush()
    return [folder / name for name in files]


def report_files() -> dict[str, bytes]:
    background = Parallel(n_jobs=2, return_as="generator")([delayed(constants)()])  # it costs as much as the audit
    result = audit()
    drawn = plots(result)
    (table,) = background
    contents = Contents(result, [*drawn, constants_plot(table)], table)
    figures = {f"{plot.name}.{kind}": image for plot in contents.plots for kind, image in plot.images.items()}
    return {"index.html": _page(contents).encode(), "audit.tex": _note(contents).encode(), **figures}


def _filled(template: str, **fields: object) -> str:
    return Template(web.resource(template, __package__)).substitute(fields)


def _note(contents: Contents) -> str:
    body = tex.TexWriter(contents.note(), NOTE_ROOM, note=True).render()
    return _filled("note.tex", title=tex.escaped(TITLE), room=NOTE_ROOM, body=body)


def _page(contents: Contents) -> str:
    """One file, with its figures inside it."""
    pictures = {
        plot.name: web.void(
            "img",
            src="data:image/svg+xml;base64," + b64encode(plot.images["svg"]).decode(),
            alt=terminal.prose(plot.caption),
        )
        for plot in contents.plots
    }
    verdicts = list(contents.verdicts.values())
    pictures["legend"] = legend(verdicts)
    pictures |= {half: graph([verdict for verdict in verdicts if contents.half(verdict) == half]) for half in HALVES}
    blocks = contents.page()
    headings = (block for block in blocks if isinstance(block, Heading) and block.level == 1)
    return _filled(
        "page.html",
        title=TITLE,
        styles=web.resource("entries.css") + web.resource("page.css", __package__),
        navigation="".join(web.tag("a", heading.title, href=f"#{heading.label}") for heading in headings),
        body=web.Writer(blocks, pictures).render(),
    )
