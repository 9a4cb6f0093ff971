"""The time, always in UTC, so that no result depends on where it was made."""

from datetime import UTC, date, datetime


def now() -> str:
    return stored_time(datetime.now(UTC))


def today() -> date:
    return datetime.now(UTC).date()


def stored_time(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
