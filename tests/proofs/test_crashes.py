import re
import subprocess
import sys
from pathlib import Path


def output_of(script, folder, kills):
    command = [sys.executable, "-m", f"tests.proofs.{script}", str(folder), str(kills)]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=500
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_kills_lose_no_acknowledged_write_or_change_by_hand(tmp_path):
    output = output_of("crashing", tmp_path, 80)
    assert int(re.match(r"80 kills, (\d+)", output)[1]) > 20


def test_a_migration_that_is_killed_loses_nothing_and_leaves_nothing_behind(tmp_path):
    output = output_of("crashing_migration", tmp_path, 25)
    assert int(re.match(r"25 migrations killed, (\d+)", output)[1]) > 3
