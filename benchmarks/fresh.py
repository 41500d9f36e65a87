"""What the benchmarks of exact odds share: one measured run in a fresh process, for each side."""

import hashlib
import json
import subprocess
import sys
import time
import tracemalloc
from math import gcd
from statistics import geometric_mean

from boxcars.errors import TooLarge


def measure_here(run, weights_of, what):
    """Print the CPU seconds or the peak bytes of one run, and a digest of its exact answer."""
    if what == "memory":
        tracemalloc.start()
    started = time.process_time()
    try:
        answer = run()
    except TooLarge:
        print(json.dumps([None, None]))
        return
    seconds = time.process_time() - started
    figure = tracemalloc.get_traced_memory()[1] if what == "memory" else seconds
    tracemalloc.stop()
    weights = [(outcome, weight) for outcome, weight in weights_of(answer) if weight]
    common = gcd(*(weight for _, weight in weights))
    exact = " ".join(sorted(f"{outcome}:{weight // common:x}" for outcome, weight in weights))
    print(json.dumps([figure, hashlib.sha256(exact.encode()).hexdigest()]))


def compare(title, module, tasks, runs, memory=True):
    """The best seconds and bytes of each side, or None if one refuses.

    The sides take turns, to share any noise.
    """
    figures, answers = {}, set()
    for what in ["time"] * runs + ["memory"] * memory:
        for side, task in tasks:
            seen = figures.setdefault((side, what), [])
            if what == "time" and len(seen) >= 2 and min(seen) > 2:
                continue
            command = [sys.executable, "-m", *module, "--here", side, task, what]
            figure, answer = json.loads(subprocess.check_output(command))
            if figure is None:
                return None
            seen.append(figure)
            answers.add(answer)
    if len(answers) > 1:
        raise SystemExit(f"The answers for {title} differ.")
    return {key: min(seen) for key, seen in figures.items()}


def report(heading, module, workloads, runs, memory=True):
    """Print a table. A workload lists each side with its task, which `module` runs.

    The side "first" is boxcars at its first call, and gets columns of its own.
    """
    has_first = any(side == "first" for tasks in workloads.values() for side, _ in tasks)
    header = [heading, "boxcars, ms", "icepool, ms", "Times as fast"]
    header += ["First call, ms", "Times as fast"] * has_first
    header += ["Peak memory, of icepool's"] * memory
    print(f"\n| {' | '.join(header)} |\n|---|" + "--:|" * (len(header) - 1))
    leads, first_leads = [], []
    for title, tasks in workloads.items():
        best = compare(title, module, tasks, runs, memory)
        if best is None:
            print(f"| `{title}` | refused |" + " |" * (len(header) - 2), flush=True)
            continue
        ours, theirs = best["boxcars", "time"], best["icepool", "time"]
        leads.append(theirs / ours)
        cells = [f"`{title}`", f"{ours * 1e3:,.2f}", f"{theirs * 1e3:,.2f}", f"{leads[-1]:,.1f}"]
        if has_first:
            first_leads.append(theirs / best["first", "time"])
            cells += [f"{best['first', 'time'] * 1e3:,.2f}", f"{first_leads[-1]:,.1f}"]
        if memory:
            cells.append(f"{best['boxcars', 'memory'] / best['icepool', 'memory']:.2f}")
        print(f"| {' | '.join(cells)} |", flush=True)
    print(f"\nRefused: {len(workloads) - len(leads)}.")
    for when, found in (("", leads), (" at the first call", first_leads)):
        if found:
            mean = geometric_mean(found)
            print(f"Least lead{when} {min(found):,.1f}; geometric mean {mean:,.1f}.")
