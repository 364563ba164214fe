"""Run `qvi-audit prove`, z3 and cvc5 on sets of problems, one process a problem, and print a Markdown table.

inequalities/README.md describes the sets.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import monotonic

HERE = Path(__file__).parent
TOOLS = ("qvi-audit", "z3", "cvc5")
SECONDS = 5
START_UP = 0.5  # allowed to the peers on top of the limit


def run(tool, case):
    """The verdict, and the wall time of the whole process."""
    if tool == "qvi-audit":
        command = ["-m", "qvi_audit", "prove", *(f"--given={given}" for given in case["given"]), "--", case["claim"]]
    else:
        command = [str(HERE / "prover_peers.py"), tool, json.dumps(case)]
    start = monotonic()
    try:
        done = subprocess.run([sys.executable, *command], capture_output=True, text=True, timeout=SECONDS + START_UP)
        verdict = done.stdout.split()[0] if done.stdout else "failed"
    except subprocess.TimeoutExpired:
        verdict = "unknown"
    return verdict, monotonic() - start


def row(name, tool):
    cases = [json.loads(line) for line in (HERE / "inequalities" / f"{name}.jsonl").read_text().splitlines()]
    right, wrong, times = 0, 0, []
    for case in cases:
        verdict, seconds = run(tool, case)
        times.append(seconds)
        right += verdict == case["verdict"]
        wrong += verdict not in (case["verdict"], "unknown", "failed")
        if verdict != case["verdict"]:
            print(f"{tool}: {case['id']} is {verdict}, labelled {case['verdict']}", file=sys.stderr)
    return f"| {name} | {tool} | {right} of {len(cases)} | {wrong} | {median(times):.2f} | {max(times):.2f} |"


def main():
    sets = sorted(path.stem for path in (HERE / "inequalities").glob("*.jsonl"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=sets, default=["outside-held-out", "outside-tuned", "seed"])
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    arguments = parser.parse_args()
    print("| set | tool | right | wrong | median, s | slowest, s |\n|---|---|---|---|---|---|")
    for name in arguments.sets:
        for tool in arguments.tools:
            print(row(name, tool), flush=True)


if __name__ == "__main__":
    main()
