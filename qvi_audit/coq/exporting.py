"""Export verdicts to Coq, and have Coq check them: `export_coq`, and its result."""

import os
import shutil
import sys
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import fill, indent
from typing import Any

from joblib import cpu_count
from tqdm import tqdm

from numeric.inputs import InputError, Number, printable, read_integer
from qvi_audit.coq import building, folder
from qvi_audit.coq.library import FOLDER, source_path
from qvi_audit.coq.project import Project, assemble
from qvi_audit.coq.targets import select
from qvi_audit.coq.theorems import CLAIMS
from qvi_audit.coq.translation.syntax import Untranslatable
from qvi_audit.verdicts import registry
from qvi_audit.verdicts.registry import Subject
from qvi_engine.provers.limits import leaving_nothing

MOST_JOBS = 4  # by default; each takes up to a gigabyte


@dataclass(frozen=True, repr=False)
class CoqExport:
    """`proved`, `refuted` and `by_hand` list only what Coq checked, so they are empty without a check."""

    directory: str
    exported: list[str]  # the ids that have a theorem in the project
    not_checked: dict[str, str]  # the other ids, each with the reason
    certificates: dict[str, list[str]]  # the statements in each, as `check` prints them
    checkers: list[str] = field(default_factory=list)  # the programs that accept it: coqc, and perhaps coqchk
    proved: list[str] = field(default_factory=list)
    refuted: list[str] = field(default_factory=list)
    by_hand: list[str] = field(default_factory=list)  # the theorems of coq/meaning/ and coq/bridges/
    assumptions: list[str] = field(default_factory=list)
    failure: str | None = None  # why the check failed

    @property
    def passed(self) -> bool:
        """Coq checked everything that was asked for."""
        return bool(self.checkers) and not self.not_checked

    def __bool__(self) -> bool:
        return self.passed

    def as_dict(self) -> dict[str, Any]:
        """What `qvi-audit coq --json` prints."""
        return {**asdict(self), "passed": self.passed}

    def __repr__(self) -> str:
        statements = Path(self.directory, source_path(CLAIMS))
        lines = [f"Wrote a Coq project to {self.directory}. The statements are in {statements}."]
        for path, theorems in self.certificates.items():
            lines += [f"{path} states, for all values of its variables:", *(f"  {theorem}" for theorem in theorems)]
        if self.failure is not None:
            lines += ["The check FAILED, so nothing counts as checked.", *indent(self.failure, "  ").split("\n")]
        elif not self.checkers:
            lines += _listed("Exported, but not yet checked; add --check to build it", self.exported)
        else:
            checked = f"Checked by {' and '.join(self.checkers)}"
            lines += _listed(f"{checked} as proved", self.proved)
            lines += _listed(f"{checked} as refuted", self.refuted)
            lines += _listed(f"{checked}, and stated by hand", self.by_hand)
            lines += ["Assumed, from Coq's standard library:" if self.assumptions else "Nothing is assumed."]
            lines += [f"  {axiom}" for axiom in self.assumptions]
        if self.not_checked:
            lines += [f"NOT checked ({len(self.not_checked)}):"]
            lines += "\n".join(f"  {name}: {reason}" for name, reason in self.not_checked.items()).split("\n")
        return "\n".join(map(printable, lines))


def _listed(heading: str, names: list[str]) -> list[str]:
    wrapped = fill(", ".join(names), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False)
    return [f"{heading} ({len(names)}):", *wrapped.splitlines()] if names else []


def export_coq(
    directory: str | os.PathLike[str],
    *sources: Subject,
    check: bool = False,
    coqchk: bool = False,
    jobs: Number | None = None,
    progress: bool = False,
) -> CoqExport:
    """Write a Coq project for some claims' ids, Python files of claims and certificates, or for the whole audit.

    `check` builds it, `jobs` files at a time. `coqchk` does so too, and then runs Coq's independent checker.
    The result is true in an `if` only when Coq checked everything.
    """
    checkers = ["coqc", "coqchk"] if coqchk else ["coqc"] if check else []
    processes = min(cpu_count(), MOST_JOBS) if jobs is None else read_integer(jobs, "jobs", 1)
    _refuse_unsuitable(Path(directory))
    for program in checkers:
        building.require(program)
    try:
        with leaving_nothing():
            selection = select(sources)
            project = assemble(selection)
    except Untranslatable as error:
        raise InputError(str(error)) from None
    folder.write(Path(directory), project.files())

    exported = [*selection.proved, *selection.refuted]
    result = CoqExport(os.fspath(directory), exported, selection.left_out, selection.certificates)
    if not checkers:
        return result
    try:
        assumptions = _check(project, Path(directory), processes, coqchk, progress)
    except building.Rejected as error:
        return replace(result, failure=str(error))
    return replace(
        result,
        checkers=checkers,
        proved=selection.proved,
        refuted=selection.refuted,
        by_hand=list(selection.by_hand),
        assumptions=assumptions,
    )


def _refuse_unsuitable(directory: Path) -> None:
    if directory.resolve().is_relative_to(FOLDER):
        raise InputError(f"{directory} is in qvi-audit's own Coq library; choose another folder")
    looks_like_a_source = directory.suffix.lower() in (".py", ".json") or str(directory) in registry.claims()
    if looks_like_a_source and not directory.is_dir():
        raise InputError(f"the folder to write to comes first, as in `qvi-audit coq DIR {directory}`")
    if directory.exists() and not directory.is_dir():
        raise InputError(f"cannot write a project to {directory}: it is not a folder")


def _check(project: Project, directory: Path, jobs: int, coqchk: bool, progress: bool) -> list[str]:
    """Build in an empty folder, where no other file can play a part, and copy the compiled files to the directory."""
    pause = 0.1 if sys.stderr.isatty() else 30  # a log gets no bar for a short run, and few lines for a long one
    with (
        TemporaryDirectory(prefix="qvi-audit-") as name,
        tqdm(
            desc="coqc",
            total=len(project.modules),
            unit="file",
            leave=False,
            delay=pause,
            mininterval=pause,
            disable=not progress,
        ) as bar,
    ):
        scratch = Path(name)
        folder.write(scratch, project.files())

        def finished(module: str) -> None:
            compiled = f"{source_path(module)}o"
            shutil.copyfile(scratch / compiled, directory / compiled)
            bar.update()

        assumptions = building.build(project, scratch, jobs, finished)
        if foreign := [name for name in assumptions if name not in building.AXIOMS]:
            raise building.Rejected(f"it assumes more than the six axioms: {', '.join(foreign)}")
        if coqchk:
            bar.set_description("coqchk, which takes minutes")
            building.recheck(scratch)
    return assumptions
