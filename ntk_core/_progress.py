"""Progress bars."""

import sys
from typing import Any

from tqdm import tqdm

_PATIENCE_SECONDS = 2


def progress(title: str, total: int | None, unit: str) -> Any:
    """A bar that stays away if the work is short or nobody is watching."""
    is_terminal = sys.stderr is not None and sys.stderr.isatty()
    is_watched = is_terminal or "ipykernel.zmqshell" in sys.modules
    return tqdm(
        desc=title,
        total=total,
        unit=f" {unit}",
        delay=_PATIENCE_SECONDS,
        leave=False,
        disable=not is_watched,
    )
