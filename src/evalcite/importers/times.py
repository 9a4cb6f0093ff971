"""Read the times that other tools write."""

import datetime
from contextlib import suppress
from email.utils import parsedate_to_datetime

from evalcite.core.clock import stored_time


def utc(written: str | float | None) -> str | None:
    """ISO 8601, an e-mail date or epoch seconds as a run stores it. A time without a zone is taken as UTC."""
    with suppress(ValueError, OverflowError, OSError):
        if written and (moment := _moment(written)).year > 1970:  # Tools without a clock write the epoch.
            return stored_time(moment if moment.tzinfo else moment.replace(tzinfo=datetime.UTC))
    return None


def _moment(written: str | float) -> datetime.datetime:
    if not isinstance(written, str):
        return datetime.datetime.fromtimestamp(written, datetime.UTC)
    try:
        return datetime.datetime.fromisoformat(written.strip().removesuffix(" UTC").removesuffix(" GMT"))
    except ValueError:
        return parsedate_to_datetime(written)
