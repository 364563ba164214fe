"""Times `qvi-audit coq` from a cold process, on two cores. Prints a Markdown table. It reads /proc, so it needs Linux.

python benchmarks/coq.py [--coqchk]
"""

import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "qvi_audit"]


def resident_megabytes(pid: int) -> float:
    """Of a process and its descendants, added up."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return pages * resource.getpagesize() / 1e6 + sum(resident_megabytes(int(child)) for child in children)
    return 0


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def row(arguments: str, *words: str) -> None:
    with TemporaryDirectory() as folder:
        start, cpu_before, peak = time.perf_counter(), cpu_seconds(), 0.0
        process = subprocess.Popen([*COMMAND, "coq", folder, *words, "--jobs=2"], cwd=ROOT, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        generated = sum(path.stat().st_size for path in Path(folder, "exported").glob("*.v")) / 1e6
    figures = f"{seconds:.0f} | {cpu_seconds() - cpu_before:.0f} | {peak:.0f} | {generated:.2f}"
    print(f"| `coq DIR {arguments}` | {figures} | {process.returncode} |", flush=True)


def main() -> None:
    print("| command | seconds | CPU seconds | peak MB | generated MB | exit |\n|---|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        path = f"{folder}/proof.json"
        problem = ["log(1/gamma) >= 1 - gamma", "--given", "0 < gamma < 1", "--certificate", path]
        subprocess.run([*COMMAND, "prove", *problem], cwd=ROOT, check=True, capture_output=True)
        row("proof.json --check", path, "--check")
    for arguments in ("theorem-1 --check", "", "--check", *sys.argv[1:]):
        row(arguments, *arguments.split())


if __name__ == "__main__":
    main()
