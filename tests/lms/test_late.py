"""Late penalties. New York's clocks go forward on 14 March 2027 and back on 7 November."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from autograder.config import Settings
from autograder.late import Lateness, lateness
from autograder.submission import Submission


def judged(time=None, due="2027-03-12 23:59", extensions=None, late=None, **facts):
    settings = Settings.model_validate(
        {
            "TIME_ZONE": "America/New_York",
            "ASSIGNMENTS": {"solvers": {"due": due, "extensions": extensions or {}}},
            "LATE": late or {},
        }
    )
    time = time and datetime.fromisoformat(str(time)).astimezone(UTC)
    return lateness(settings, "solvers", Submission("ann", (), time=time, **facts))


@pytest.mark.parametrize(
    ("due", "time", "percent"),
    [
        ("2027-03-12 23:59", "2027-03-13 00:14:00-05:00", 0),
        ("2027-03-12 23:59", "2027-03-13 00:14:01-05:00", 10),
        ("2027-03-12 23:59", "2027-05-13 00:00-04:00", 100),
        ("2027-03-12", "2027-03-12 23:30-05:00", 0),
        ("2027-03-12 23:59-08:00", "2027-03-13 02:00-05:00", 0),
        ("2027-03-15 23:59", "2027-03-16 00:30-04:00", 10),
        # A day of 23 hours, then one of 25.
        ("2027-03-13 23:59", "2027-03-14 23:59-04:00", 10),
        ("2027-03-13 23:59", "2027-03-15 00:30-04:00", 20),
        ("2027-11-06 23:59", "2027-11-07 23:59-05:00", 10),
        ("2027-11-06 23:59", "2027-11-08 00:30-05:00", 20),
        # Grace is in real minutes while the clocks jump.
        ("2027-03-14 01:55", "2027-03-14 03:05-04:00", 0),
        ("2027-11-07 01:30", "2027-11-07 01:10-05:00", 10),
    ],
)
def test_penalty(due, time, percent):
    found = judged(time, due)
    assert (found.percent, bool(found.note), found.unsure) == (percent, percent > 0, False)


def test_the_note_gives_both_times_in_the_course_zone():
    assert judged("2027-03-14 17:05Z").note == (
        "Handed in 2027-03-14 13:05 EDT, due 2027-03-12 23:59 EST: 2 days late, "
        "so 20% of the full marks is taken off."
    )


def test_an_extension_is_that_students_due_date():
    assert judged("2027-03-16 12:00Z", extensions={"Ann": "2027-03-15 23:59"}).percent == 10
    assert judged("2027-03-16 12:00Z", extensions={"bo": "2027-03-15 23:59"}).percent == 40


@pytest.mark.parametrize("facts", [{"lms": "Canvas", "marked_late": True}, {"lms": "Moodle"}, {}])
def test_a_missing_time_is_flagged_and_never_guessed(facts):
    found = judged(**facts)
    assert (found.percent, found.unsure) == (0, True)
    assert "no time" in found.note
    assert not judged(**facts, due=None).unsure
    assert not judged(**facts, late={"percent_per_day": 0}).unsure


def test_canvas_work_without_its_mark_is_on_time():
    assert judged(lms="Canvas") == Lateness()


@pytest.mark.parametrize("seed", range(10))
def test_later_never_costs_less(seed):
    chance = random.Random(seed)
    due = datetime(2027, *chance.choice([(3, 12), (11, 5)])) + timedelta(hours=chance.randrange(72))
    start = due.replace(tzinfo=UTC)
    times = sorted(start + timedelta(minutes=chance.randrange(9000)) for _ in range(60))
    costs = [judged(time, due, late={"max_percent": 45}).percent for time in times]
    assert costs == sorted(costs)
    assert costs[-1] == 45
