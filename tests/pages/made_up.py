"""Made-up students on a made-up assignment, for the pages to show."""

import random
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from bs4 import BeautifulSoup

from autograder.checks.diagnosis import Counterexample, Diagnosis, Finding, Raised
from autograder.config import Settings
from autograder.course import Course
from autograder.late import Lateness
from autograder.result import Answer, Result, Score, Status, Written
from autograder.student_grade import Mark, StudentGrade
from autograder.submission import Submission

CODE = '''def variance(x):
    """Return the sample variance of `x`.

    Parameters
    ----------
    x : array of shape (n,)
    """
    centred = x - x.mean()
    return (centred**2).sum() / len(x)
'''
EXAMPLE = Counterexample(
    "variance(np.array([1.0, 3.0]))", "2.0", "1.0", "Two points vary by half their squared gap."
)
DIVISOR = Finding("divides-by-n", "You divide by `n`. How many deviations are free?", "02_spread")
UNSQUARED = Finding("no-square", "Your deviations cancel each other.", "03_missing")
RECOGNISED = Diagnosis("failed", [DIVISOR], EXAMPLE, behaviour="half")
UNRECOGNISED = Diagnosis("failed", example=EXAMPLE, behaviour="odd")
RAISES = Diagnosis(
    "failed",
    raised=Raised("AttributeError", "no attribute 'mean'", "centred = x - x.mean()"),
    behaviour="raises",
)
QUESTION = r"**Why** divide by $n - 1$ in $s^2 = \frac{1}{n-1} \sum_i (x_i - \bar x)^2$?"


def read(page: BeautifulSoup, selector: str) -> list[str]:
    """The words in each element that `selector` finds."""
    return [" ".join(element.text.split()) for element in page.select(selector)]


def course_in(root: Path) -> Course:
    return Course(root, Settings(), root / "grading")


def student(
    id: str = "ada",
    diagnosis: Diagnosis | None = None,
    *,
    name: str = "",
    essay_points: float | None = None,
    marks: dict[str, Mark] | None = None,
    late: Lateness | None = None,
    **changes: object,
) -> StudentGrade:
    """Earns 6 from the tests, or 3 with a diagnosis. The written answer is worth 2."""
    scores = [
        Score("mean_values", "`mean` is right on random data.", "mean", 2, 2),
        Score("variance_shape", "`variance` returns one number.", "variance", 1, 1),
        Score("variance_values", "`variance` is unbiased.", "variance", 0 if diagnosis else 3, 3),
    ]
    result = Result(
        "graded",
        6,
        scores,
        [Answer("mean", "def mean(x):\n    return x.mean()"), Answer("variance", CODE, diagnosis)],
        [Written("why", QUESTION, "One deviation follows from the *others*.", 2, blank=False)],
    )
    given = {score.id: Mark(score.points, score.max_points) for score in scores}
    given["why"] = Mark(essay_points, 2, by_hand=essay_points is not None)
    submission = Submission(id, (), name, datetime(2027, 3, 12, 18, 30, tzinfo=UTC))
    return StudentGrade(
        submission, replace(result, **changes), given | (marks or {}), late or Lateness()
    )


def unscored(id: str, status: Status, marks: dict[str, Mark] | None = None) -> StudentGrade:
    result = Result(status, 6, concerns=[f"The notebook of {id} would not open."])
    return StudentGrade(Submission(id, ()), result, marks or {}, Lateness())


def hostile(text: str) -> StudentGrade:
    """`text` in every place that a user's words can reach."""
    diagnosis = Diagnosis("failed", [Finding(text, text, text)], Counterexample(*[text] * 4))
    answers = [
        Answer("variance", text, diagnosis, [text]),
        Answer(text, text, Diagnosis("failed", raised=Raised(text, text, text))),
    ]
    scores = [Score(f"test{at}", text, answer.name, 0, 1) for at, answer in enumerate(answers)]
    written = [Written(text, "Why?", text, 2, blank=False)]
    result = Result("needs_review", 2, scores, answers, written, [text], [text])
    marks = {score.id: Mark(0, 1, comment=text) for score in scores}
    marks |= {text: Mark(None, 2), f"{text}!": Mark(0, 0, comment=text)}
    return StudentGrade(Submission(text[:200], (), text), result, marks, Lateness(10, text))


def class_of(size: int) -> list[StudentGrade]:
    chance = random.Random(size)
    standings = []
    for at in range(size):
        id = f"student{at:04}"
        diagnosis = chance.choice(
            [
                *[None] * 6,
                *[RECOGNISED] * 3,
                replace(RECOGNISED, mistakes=[UNSQUARED]),
                replace(UNRECOGNISED, behaviour=str(chance.randrange(size // 10 + 1))),
                RAISES,
                Diagnosis("passed"),
                Diagnosis("not_attempted"),
            ]
        )
        late = chance.choice(
            [*[None] * 12, Lateness(10, "One day late."), Lateness(0, "Marked late.", unsure=True)]
        )
        standings.append(
            unscored(id, "unreadable")
            if at % 25 == 24
            else student(id, diagnosis, name=f"Sample Student {at:04}", late=late)
        )
    return standings
