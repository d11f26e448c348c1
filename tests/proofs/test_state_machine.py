from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from tests.proofs.machine import TALLY, Machine


def test_no_sequence_of_changes_leaks_or_hides_a_chunk(uris, engine):
    machine = type("Machine", (Machine,), {"uri": None if engine == "lite" else uris[engine]})
    TALLY.clear()
    run_state_machine_as_test(machine, settings=settings(max_examples=12, stateful_step_count=25))
    assert TALLY["retrievals"] > 300
