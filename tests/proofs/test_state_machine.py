import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test

from tests.conftest import ENGINES
from tests.proofs.machine import TALLY, machine_on


@pytest.mark.on(*ENGINES, "lite server")
def test_no_sequence_of_changes_leaks_or_hides_a_chunk(engine):
    TALLY.clear()
    with machine_on(engine) as machine:
        briefly = settings(max_examples=12, stateful_step_count=25)
        run_state_machine_as_test(machine, settings=briefly)
    assert TALLY["retrievals"] > 300
