"""The spellings of a moment in time."""

import re
import sys
from datetime import date, datetime, timedelta, timezone

if sys.version_info >= (3, 11):
    _parse_iso = datetime.fromisoformat
else:
    from dateutil.parser import isoparse as _parse_iso

# "20261102" could be a date or epoch seconds, so the dashes are required.
_DASHED_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_PACKED_DATE = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_FIRST, _LAST = -62_135_596_800.0, 253_402_300_799.0  # the years 1 and 9999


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
        aware = value if value.tzinfo else value.replace(tzinfo=timezone.utc)
        return min(aware.timestamp(), _LAST)
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day, tzinfo=timezone.utc).timestamp()
    # Epoch milliseconds land past the year 9999, and so are refused and not misread.
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if _FIRST <= value <= _LAST else None
    return None


def moment_at(seconds: float) -> datetime:
    """The inverse of `epoch_seconds`, held to the years that a datetime can have."""
    within = min(max(seconds, _FIRST), _LAST)
    return datetime.fromtimestamp(0, timezone.utc) + timedelta(seconds=within)


def looks_like_a_date(value: object) -> bool:
    """20260131 is more likely a day than a moment in August 1970."""
    return type(value) is int and bool(_PACKED_DATE.fullmatch(str(value)))
