"""Accuracy with no configuration on invented worlds, each drawn from its seed by tests/worlds.

    python benchmarks/worlds.py [--worlds 200] [--first SEED] [--processes N]

A world on which sqlfs raises counts as F1 0.
"""

import argparse
import math
import multiprocessing
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean

# First on the path, or `worlds` would be this script.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from worlds import Outcome, run, world

FAILURE = Outcome(f1=0.0, precision=0.0, recall=0.0, confident=False, misleading=False)
# A result this good deserves to be called confident.
GOOD_F1 = 0.95


def attempt(seed):
    """The outcome on one world, and a line about it."""
    drawn, started = world(seed), time.perf_counter()
    try:
        outcome = run(drawn)
    except Exception as error:
        message = " ".join(str(error).split())
        return FAILURE, f"{seed:5}  F1 0.000  FAILED {type(error).__name__}: {message}  {drawn.description}"
    verdict = "MISLEADING" if outcome.misleading else "confident" if outcome.confident else "unsure"
    figures = f"F1 {outcome.f1:.3f}  precision {outcome.precision:.3f}  recall {outcome.recall:.3f}"
    seconds = time.perf_counter() - started
    return outcome, f"{seed:5}  {figures}  {verdict:10} {seconds:5.1f} s  {drawn.description}"


def summary(outcomes):
    scores = sorted(outcome.f1 for outcome in outcomes)
    worst = scores[: math.ceil(len(scores) / 10)]
    good = [outcome for outcome in outcomes if outcome.f1 >= GOOD_F1]
    return (
        f"{len(scores)} worlds: mean F1 {mean(scores):.3f}; worst tenth {mean(worst):.3f}; "
        f"{sum(outcome.misleading for outcome in outcomes)} misleading; "
        f"confident on {sum(outcome.confident for outcome in good)} of {len(good)} with F1 >= {GOOD_F1}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--worlds", type=int, default=200, help="how many worlds")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the seed of the first")
    parser.add_argument("--processes", type=int, default=1, metavar="N", help="how many to run at once")
    given = parser.parse_args()
    if given.worlds < 1 or given.processes < 1:
        parser.error("--worlds and --processes must be at least 1")
    outcomes = []
    # Forking a process that has loaded pyarrow, with its threads, can deadlock.
    with ProcessPoolExecutor(given.processes, multiprocessing.get_context("spawn")) as pool:
        for outcome, line in pool.map(attempt, range(given.first, given.first + given.worlds)):
            print(line, flush=True)
            outcomes.append(outcome)
    print(summary(outcomes))


if __name__ == "__main__":
    main()
