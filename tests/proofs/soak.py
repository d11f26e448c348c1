"""The state machine at length: python -m tests.proofs.soak [RETRIEVALS] [SEED]"""

import sys

from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.milvus_double import MilvusDouble
from tests.proofs.machine import TALLY, Machine


def main(goal=1_000_000, first_seed=0):
    patience = settings(
        max_examples=5,
        stateful_step_count=50,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    engines, round = ("lite", "3.0.3", "lite", "2.6", "lite", "3.0.0"), first_seed
    while TALLY["retrievals"] < goal:
        engine = engines[round % len(engines)]
        with MilvusDouble(profile="3.0.3" if engine == "lite" else engine) as double:
            options = {"uri": None if engine == "lite" else double.uri, "reads_per_step": 40}
            run_state_machine_as_test(
                seed(round)(type("Soak", (Machine,), options)), settings=patience
            )
        round += 1
        print(
            f"{TALLY['retrievals']:,} retrievals after {TALLY['steps']:,} steps: no fault",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
