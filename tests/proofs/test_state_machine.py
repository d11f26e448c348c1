import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import run_state_machine_as_test

from tests.conftest import ENGINES
from tests.proofs.folder_machine import FolderMachine
from tests.proofs.machine import TALLY, machine_on
from tests.proofs.setups import SETUPS


def run(engine, runs, steps, **options):
    """Seeded by its arguments, so that each test takes other steps, and the same ones each time."""
    TALLY.clear()
    briefly = settings(max_examples=runs, stateful_step_count=steps, phases=[Phase.generate])
    with machine_on(engine, **options) as machine:
        run_state_machine_as_test(
            seed(f"{engine} {options}".partition("<")[0])(machine), settings=briefly
        )


@pytest.mark.parametrize("setup", SETUPS)
def test_no_sequence_of_writes_leaks_or_hides_a_chunk(setup):
    run("lite", runs=2, steps=30, setups=[setup], reads_per_step=2)
    assert TALLY["retrievals", "lite"] > 50


@pytest.mark.on(*ENGINES[1:], "lite server")
def test_nor_when_a_second_process_makes_some_of_them(engine):
    run(engine, runs=2, steps=15, reads_per_step=2)
    assert TALLY["writes", "in the second process"] > 5


@pytest.mark.on("lite", "2.6", "3.0.3", "lite server")
def test_nor_do_folders_moves_expiry_and_interrupted_syncs(engine):
    run(engine, runs=2, steps=20, reads_per_step=2, kind=FolderMachine)
    assert TALLY["steps", "sync"] > 2
    assert TALLY["chunks", "returned"] > 10


@given(seed=st.just(0))
def test_nor_among_thousands_of_chunks(seed):
    """Steps take seconds here, so only their arguments are left to chance."""
    with machine_on("lite", reads_per_step=2, setups=["defaults"], large=2100) as kind:
        machine, builds = kind(), set()
        try:
            machine.start(seed=seed)
            for step in ("deny", "add", "set_permissions", "replace_source"):
                getattr(machine, step)(seed=seed)
                machine.each_subject_reads_just_what_they_should()
                collection = machine.here.store.client.describe_collection(machine.name)
                builds.add(collection["properties"].get("ntk.build"))
        finally:
            machine.teardown()
    assert len(builds) > 1, "it was never compacted"
