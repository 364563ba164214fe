"""Writing the report's files."""

import os
import sys
from contextlib import ExitStack
from multiprocessing import get_context
from os import PathLike
from pathlib import Path

from joblib.externals.loky import ProcessPoolExecutor

from numeric.inputs import InputError
from qvi_audit.output.atomic import replacing
from qvi_audit.reporting.constants import marks, reported_constants
from qvi_audit.reporting.contents import Contents
from qvi_audit.reporting.note import note
from qvi_audit.reporting.page import page, statements_in_latex
from qvi_audit.reporting.plots import Mark, Plot
from qvi_audit.results.auditing import audit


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
    """One helper draws the figures. Another, which starts from the audit's verdicts, does the constants."""
    with _helper() as painter, _helper() as checker:
        measured = painter.submit(_measured_plots)
        result = audit()
        if not result.passed:
            raise InputError("the report's findings presume the verdicts that the claims pin; see `qvi-audit audit`")
        marked = checker.submit(marks)
        reported = checker.submit(reported_constants)
        contents = Contents(result)
        compared = painter.submit(_constants_plot, marked.result())
        statements = statements_in_latex(contents.results.values())
        plots = [*measured.result(), compared.result()]
        constants = reported.result()
    html = page(contents, constants, plots, statements)
    latex = note(contents, constants, plots)
    figures = {f"{plot.name}.{kind}": image for plot in plots for kind, image in plot.images.items()}
    return {"index.html": html.encode(), "audit.tex": latex.encode(), **figures}


def _helper() -> ProcessPoolExecutor:
    """It starts with its first task. Where forking is safe it inherits what is proved by then; else it proves anew."""
    return ProcessPoolExecutor(max_workers=1, context=get_context("fork") if sys.platform == "linux" else None)


def _measured_plots() -> list[Plot]:
    """Only the helper that draws imports matplotlib and NumPy."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would spin on the cores that the proofs need
    from qvi_audit.reporting.figures import measured_plots

    return measured_plots()


def _constants_plot(rows: list[Mark]) -> Plot:
    from qvi_audit.reporting.figures import constants_plot

    return constants_plot(rows)
