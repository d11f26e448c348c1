import re
import subprocess
import sys
from pathlib import Path


def test_200_kills_lose_no_acknowledged_write_or_revocation(tmp_path):
    command = [sys.executable, "-m", "tests.proofs.crashing", str(tmp_path), "200"]
    done = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=500
    )
    assert done.returncode == 0, done.stderr
    assert int(re.match(r"200 kills, (\d+)", done.stdout)[1]) > 20
