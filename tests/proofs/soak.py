"""The state machine at length, on every core: python -m tests.proofs.soak [RETRIEVALS] [SEED]"""

import itertools
import multiprocessing
import os
import sys
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait

from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.proofs.folder_machine import FolderMachine
from tests.proofs.machine import LARGEST, TALLY, machine_on

FOLDERS = "folders"
# An engine, and how many chunks its runs start with, or that they are of the folder machine.
ROUNDS = (
    ("lite", 0),
    ("lite", FOLDERS),
    ("3.0.3", 0),
    ("lite", 2500),
    ("2.6", 0),
    ("lite", 0),
    ("lite server", 0),
    ("3.0.0", 0),
    ("3.0.3", FOLDERS),
    ("lite", 0),
    ("3.0.3", 1200),
    ("lite server", FOLDERS),
)


def one_round(number, steps):
    engine, large = ROUNDS[number % len(ROUNDS)]
    kind, large = (FolderMachine, 0) if large == FOLDERS else (None, large)
    TALLY.clear()
    at_length = settings(
        settings.get_profile("seeded"),
        max_examples=3 if large else 5,
        stateful_step_count=min(8, steps) if large else steps,
        phases=[Phase.generate],  # a fault prints its steps, and shrinking them takes minutes
    )
    with machine_on(
        engine, reads_per_step=10 if large else 60, large=large, salt=number, kind=kind
    ) as machine:
        try:
            run_state_machine_as_test(seed(number)(machine), settings=at_length)
        except Exception as error:
            steps = "\n".join(getattr(error, "__notes__", ()))
            raise AssertionError(f"Round {number}, on {engine}: {error}\n{steps}") from error
    return Counter(TALLY)


def retrievals(tally):
    return sum(count for (heading, _), count in tally.items() if heading == "retrievals")


def report(tally):
    for heading, rows in itertools.groupby(sorted(tally.items()), key=lambda row: row[0][0]):
        print(f"\n{heading}")
        print(*(f"{count:>12,}  {what}" for (_, what), count in rows), sep="\n")


def main(goal=1_000_000, first_seed=0):
    total, cores = Counter(), os.cpu_count()
    steps = max(3, min(50, goal // 500))  # so that a short soak is short
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        rounds = (pool.submit(one_round, number, steps) for number in itertools.count(first_seed))
        running = set(itertools.islice(rounds, cores))
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for tally in (one.result() for one in done):
                total[LARGEST] = max(total[LARGEST], tally.pop(LARGEST, 0))
                total += tally
                print(f"{retrievals(total):,} retrievals: no fault", flush=True)
                if retrievals(total) < goal:
                    running.add(next(rounds))
    report(total)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
