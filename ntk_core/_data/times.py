"""The spellings of a moment in time."""

import re
import sys
from datetime import date, datetime, timezone

if sys.version_info >= (3, 11):
    _parse_iso = datetime.fromisoformat
else:
    from dateutil.parser import isoparse as _parse_iso

# "20261102" could be a date or epoch seconds, so the dashes are required.
_DASHED_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_YEAR_1, _YEAR_10000 = -62_135_596_800, 253_402_300_800


def epoch_seconds(value: object) -> float | None:
    """Read a datetime, a date, ISO 8601 text or epoch seconds. Naive means UTC."""
    if isinstance(value, str):
        if not _DASHED_DATE.match(value):
            return None
        try:
            value = _parse_iso(value)
        except (ValueError, OverflowError):
            return None
    if isinstance(value, datetime):
        return (value if value.tzinfo else value.replace(tzinfo=timezone.utc)).timestamp()
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day, tzinfo=timezone.utc).timestamp()
    # Epoch milliseconds land past the year 9999, and so are refused and not misread.
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if _YEAR_1 <= value < _YEAR_10000 else None
    return None
