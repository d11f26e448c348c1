"""The state machine at length, on every core: python -m tests.proofs.soak [RETRIEVALS] [SEED]"""

import itertools
import multiprocessing
import os
import sys
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor

from hypothesis import seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.proofs.machine import TALLY, machine_on

ENGINES = ("lite", "3.0.3", "lite", "2.6", "lite", "3.0.0", "lite server")


def one_round(number):
    engine = ENGINES[number % len(ENGINES)]
    TALLY.clear()
    with machine_on(engine, reads_per_step=40) as machine:
        at_length = settings(settings.get_profile("seeded"), max_examples=5, stateful_step_count=50)
        run_state_machine_as_test(seed(number)(machine), settings=at_length)
    return TALLY + Counter({f"on {engine}": TALLY["retrievals"]})


def main(goal=1_000_000, first_seed=0):
    total, cores = Counter(), os.cpu_count()
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as pool:
        rounds = (pool.submit(one_round, number) for number in itertools.count(first_seed))
        running = deque(itertools.islice(rounds, cores + 1))
        while running:
            total += running.popleft().result()
            print(f"{total['retrievals']:,} retrievals: no fault", flush=True)
            if total["retrievals"] < goal:
                running.append(next(rounds))
    print(*(f"{count:,} {what}" for what, count in sorted(total.items())), sep="\n")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
