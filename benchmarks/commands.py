"""Times the audit's commands from a cold process, beside `import sympy`. Prints a Markdown table."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "qvi_audit"]
REPEATS = 3


def measure(words: list[str], repeats: int = REPEATS) -> tuple[float, float]:
    """The least wall time in seconds, and the peak memory in MB."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(words, cwd=ROOT, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(words)} failed")
        runs.append((time.perf_counter() - start, usage.ru_maxrss / 1024))
    return min(runs)


def main() -> None:
    baseline = measure([sys.executable, "-c", "import sympy"], 10)[0]
    print("| command | seconds | × `import sympy` | peak MB |\n|---|---|---|---|")
    print(f'| `python -c "import sympy"` | {baseline:.2f} | 1 | |')

    def row(label: str, words: list[str], repeats: int = REPEATS) -> None:
        seconds, megabytes = measure(words, repeats)
        print(f"| `{label}` | {seconds:.2f} | {seconds / baseline:.1f} | {megabytes:.0f} |", flush=True)

    for line in (
        "audit",
        "audit theorem-1 --set c=40",
        "samples --pairs 300 --gamma 0.99 --epsilon 0.05 --delta 1e-3",
        "samples --pairs 300 --gamma 0.99 --samples 1e9 --delta 1e-3",
        "constants",
        "constants --all",
        "show theorem-1",
        "latex lemma-2",
        "latex theorem-1",
        "latex theorem-2",
    ):
        row(line, [*COMMAND, *line.split()])
    with TemporaryDirectory() as folder:
        row("report DIR", [*COMMAND, "report", folder])
    row("pytest proofs/", [sys.executable, "-m", "pytest", "proofs/"], 1)


if __name__ == "__main__":
    main()
