"""Read the times that downloads and grade sheets give. None means: do not guess."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from dateutil import parser

TIMESTAMP_FILE = "timestamp.txt"


def timestamp_text(time: datetime) -> bytes:
    """As nbgrader writes it. It misreads any zone but UTC."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def read_time(text: str, zone: ZoneInfo) -> datetime | None:
    """The moment in UTC, if `text` has a date and a time of day that can be read only one way."""
    text = " ".join(text.split())
    if len(text) > 100 or not re.search(r"\d:\d\d", text):
        return None
    # dateutil reads "UTC-8" as POSIX does, east for west.
    text = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", text)
    named = re.search(r" (?!UTC|GMT|[AP]M)([A-Z]{3,5})$", text)
    text = text[: named.start()] if named else text
    try:
        # A part that is missing shows as a difference, and so does 01/02/2027.
        time = parser.parse(text, default=datetime(2000, 1, 1))
        other = parser.parse(
            text, default=datetime(2004, 3, 3), dayfirst=not re.match(r"\d{4}", text)
        )
        if time != other:
            return None
        if time.tzinfo:
            return time.astimezone(UTC)
        # In the hour that autumn repeats, the earlier reading favours the student.
        readings = [time.replace(tzinfo=zone, fold=fold) for fold in (0, 1)]
        fitting = [local for local in readings if not named or local.tzname() == named[1]]
        return fitting[0].astimezone(UTC) if fitting else None
    except (ValueError, OverflowError):
        return None
