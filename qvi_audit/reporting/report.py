"""Writing the report's files."""

from contextlib import ExitStack
from os import PathLike
from pathlib import Path

from joblib.externals.loky import ProcessPoolExecutor

from numeric.inputs import InputError
from qvi_audit.output.atomic import replacing
from qvi_audit.reporting.contents import Contents
from qvi_audit.reporting.note import note
from qvi_audit.reporting.page import page
from qvi_audit.reporting.plots import Mark, Plot, marks
from qvi_audit.results.auditing import audit
from qvi_audit.verdicts.constant_table import constants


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
    """A second process draws the figures meanwhile, and only that one imports matplotlib."""
    with ProcessPoolExecutor(max_workers=1) as painter:
        measured = painter.submit(_measured_plots)
        result = audit()
        if not result.passed:
            raise InputError("the report's findings presume the verdicts that the claims pin; see `qvi-audit audit`")
        compared = painter.submit(_constants_plot, marks(constants(main_only=True)))
        contents = Contents(result, constants())
        plots = [*measured.result(), compared.result()]
    figures = {f"{plot.name}.{kind}": image for plot in plots for kind, image in plot.images.items()}
    return {"index.html": page(contents, plots).encode(), "audit.tex": note(contents, plots).encode(), **figures}


def _measured_plots() -> list[Plot]:
    from qvi_audit.reporting.figures import measured_plots

    return measured_plots()


def _constants_plot(rows: list[Mark]) -> Plot:
    from qvi_audit.reporting.figures import constants_plot

    return constants_plot(rows)
