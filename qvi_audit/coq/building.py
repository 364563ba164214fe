"""Running Coq on a project."""

import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from numeric.inputs import InputError
from qvi_audit.coq.library import ROOT, requirements, source_path
from qvi_audit.coq.project import FLAGS, Project
from qvi_audit.coq.theorems import VERDICTS

# All are axioms of Coq's standard library: classical logic, choice, extensionality, and two for the real numbers.
AXIOMS = (
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "ClassicalEpsilon.constructive_indefinite_description",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
    "PropExtensionality.propositional_extensionality",
)

HOW_TO_INSTALL = (
    "The check needs Coq 8.16 with Coquelicot and Interval. On Debian 12: "
    "sudo apt install coq libcoq-coquelicot libcoq-interval"
)


class Rejected(Exception):
    """Coq does not accept the project; the message says where."""


def require(program: str) -> None:
    if shutil.which(program) is None:
        raise InputError(f"{program} is not installed. {HOW_TO_INSTALL}")


def build(project: Project, folder: Path, jobs: int, finished: Callable[[str], object]) -> list[str]:
    """Compile the project's files, which are in the folder. Returns all that the verdicts assume."""
    needs = {
        module: [m for m in requirements(text) if m in project.modules] for module, text in project.modules.items()
    }

    @cache
    def waiting_on(module: str) -> int:
        """The length of the longest chain of files that starts here."""
        return 1 + max((waiting_on(other) for other in needs if module in needs[other]), default=0)

    order = TopologicalSorter(needs)
    order.prepare()
    ready: list[str] = []
    running: dict[str, subprocess.Popen[bytes]] = {}
    try:
        while order.is_active():
            ready = sorted([*ready, *order.get_ready()], key=waiting_on)
            while ready and len(running) < jobs:
                module = ready.pop()
                running[module] = _start(folder, module)
            time.sleep(0.01)
            for module in [module for module, process in running.items() if process.poll() is not None]:
                if (status := running.pop(module).returncode) != 0:
                    raise _failure(project, module, _log(folder, module).read_text("utf-8") or f"status {status}")
                order.done(module)
                finished(module)
    finally:
        for process in running.values():
            process.kill()
            process.wait()
    return sorted(_assumptions(_log(folder, VERDICTS).read_text("utf-8")))


def _log(folder: Path, module: str) -> Path:
    return folder / f"{module}.log"


def _start(folder: Path, module: str) -> subprocess.Popen[bytes]:
    command = ["coqc", *FLAGS, "-noglob", "-w", "-all", source_path(module)]
    with _log(folder, module).open("wb") as log:
        return subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _failure(project: Project, module: str, output: str) -> Exception:
    if missing := re.search(r"Cannot find a physical path.*prefix\s+(Coquelicot|Interval)", output, re.DOTALL):
        return InputError(f"Coq's library {missing[1]} is not installed. {HOW_TO_INSTALL}")
    place = re.search(r'^File ".*", line (\d+)', output, re.MULTILINE)
    origin = place and project.origins.get((module, int(place[1])))
    return Rejected(f"Coq rejects {source_path(module)}{f': {origin}' if origin else ''}\n{output.strip()[:2000]}")


def _assumptions(output: str) -> Iterator[str]:
    """Every entry of `Print Assumptions`, whatever its kind: an axiom, or a check that was switched off."""
    heading, *lines = output.splitlines() or [""]
    if heading not in ("Axioms:", "Closed under the global context"):
        raise Rejected(f"Coq does not list the assumptions as expected:\n{output[:2000]}")
    yield from (line.partition(" :")[0] for line in lines if line and not line[0].isspace())


def recheck(folder: Path) -> None:
    """coqchk checks the compiled files again, and Coq's own libraries, with no tactics and no virtual machine."""
    command = ["coqchk", "-silent", "--output-context", *FLAGS, f"{ROOT}.{VERDICTS}"]
    run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    output = (run.stdout + run.stderr).strip()
    if run.returncode != 0:
        raise Rejected(f"coqchk rejects the project\n{output[-2000:]}")
    # It lists the axioms of every library that is loaded, used or not, so only ours can be held against it.
    if ours := re.findall(rf"^\s+({ROOT}\.\S+)", output, re.MULTILINE):
        raise Rejected(f"coqchk finds that the project assumes {', '.join(ours)}")
