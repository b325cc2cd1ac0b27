"""Times, for display only."""

from datetime import datetime, timedelta, timezone


def when(time: str, zone: int | None = None) -> str:
    """Format a time to the minute, in its own time zone or else in `zone`, which is minutes ahead of UTC.

    >>> when("2026-01-31T20:15:00+01:00"), when("2026-01-31T20:15:00+01:00", zone=-300)
    ('2026-01-31 20:15', '2026-01-31 14:15')
    """
    try:
        moment = datetime.fromisoformat(time)
        if zone is not None and moment.tzinfo:
            moment = moment.astimezone(timezone(timedelta(minutes=zone)))
    except (ValueError, OverflowError):
        return ""
    return moment.isoformat(" ", "minutes")[:16]


def hours_between(earlier: str, later: str) -> float:
    """The hours from one time to another, or 0 if either is not a time.

    >>> hours_between("2026-01-31T20:15:00+01:00", "2026-01-31T20:45:00+00:00")
    1.5
    """
    try:
        return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)) / timedelta(hours=1)
    except (ValueError, TypeError):
        return 0
