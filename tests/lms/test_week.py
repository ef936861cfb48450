"""The instructor's week: grade, mark and export."""

import csv
import json
import math
import zipfile

import pytest
from classroom import NO_COLUMN_NORM, configure, refusal, run, solved
from lms.office import DUE, records, work
from lms.samples import CANVAS, MOODLE, SHEETS, download_name, zipped
from markers import change

from autograder.course import Course
from autograder.grading import grade_class
from autograder.marking.classwork import Classwork

WRITTEN_POINTS = 5
EXPORT = ["export", "solvers", "--into", "sheet.csv", "--output", "filled.csv"]
OVERWRITE = [*EXPORT, "--overwrite"]  # the sample sheets hold a grade for Cy


def download(lms, notebooks):
    return {download_name(lms, number, "hw.ipynb"): text for number, text in notebooks.items()}


def test_a_mark_and_a_comment_reach_the_feedback_and_the_export(prepared_course):
    root = prepared_course

    def graded():
        done = run(root, "autograder", "grade", "solvers", "download.zip", "--json")
        (result,) = json.loads(done.stdout)
        return result

    def exported():
        run(root, "autograder", *OVERWRITE)
        with (root / "filled.csv").open(newline="") as file:
            return list(csv.DictReader(file))[2]

    configure(root, f'TIME_ZONE = "America/New_York"\nASSIGNMENTS["solvers"]["due"] = "{DUE}"')
    files = {download_name("Moodle", 2): json.dumps(solved(lasso_cd=NO_COLUMN_NORM))}
    (root / "download.zip").write_bytes(zipped(files))
    (root / "sheet.csv").write_text(MOODLE)
    result = graded()
    assert result["status"] == "needs_review"  # until the sheet gives the time
    assert "unmarked" in run(root, "autograder", *OVERWRITE).stdout
    assert (root / "filled.csv").read_text() == MOODLE

    marking = Classwork(Course.open(root), "solvers")
    mark = change(marking, "103", [], "0.5", "Say <why> & how.", question="why_units")
    marking.save([mark], "Ann")
    row, share = exported(), (result["auto_score"] + 0.5) / (result["auto_max"] + WRITTEN_POINTS)
    assert float(row["Grade"]) == pytest.approx(20 * (share - 0.2), abs=0.005)
    assert "Say &lt;why&gt; &amp; how." in row["Feedback comments"]
    feedback = (root / result["feedback"]).read_text()
    assert "Say &lt;why&gt; &amp; how." in feedback
    assert "2 days late" in feedback
    with zipfile.ZipFile(root / "grading/solvers-feedback.zip") as archive:
        name = "Cy Sämple_103_assignsubmission_file_solvers-feedback.html"
        assert archive.namelist() == [name]
        assert archive.read(name).decode() == feedback

    # The time outlasts another run of `grade`, and a new policy needs none.
    assert graded()["status"] == "graded"
    configure(root, 'ASSIGNMENTS["solvers"]["extensions"] = {"103": "2027-03-15"}')
    assert float(exported()["Grade"]) == pytest.approx(float(row["Grade"]) + 4)


@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Brightspace"])
def test_from_download_to_sheet(office, lms):
    office.grade(download(lms, {0: work(8), 2: work(3)}))
    rows = records(office.export(SHEETS[lms], column="Solvers", overwrite=True))
    title = next(title for title in rows[0] if title.startswith("Solvers"))
    ann, bo, cy = (row[title] for row in rows[-3:])
    assert (ann, cy) == ("16", "6")
    assert bo in ("EX", "Exempt")


def test_another_assignments_download_displaces_nothing(office):
    right = download("Canvas", {0: work(8)})
    first = office.grade(right)["101"]
    another = work(0).replace("earned", "another")
    assert office.grade({download_name("Canvas", 0, "2.ipynb", 19): another})["101"].earned == 8
    assert "no readable notebook for hw" in office.said
    again = office.grade(right)["101"]
    assert (again.total, again.status, again.notes) == (first.total, first.status, first.notes)


def test_moodles_time_is_only_for_its_own_upload_and_yields_to_the_instructors(office, tmp_path):
    def grades(sheet=MOODLE):
        rows = records(office.export(sheet, overwrite=True))
        return [float(rows[row]["Grade"] or "nan") for row in (0, 2)]

    office.configure(due=DUE)
    office.grade(uploads := download("Moodle", {0: "{}", 2: work(8)}))
    (mailed := tmp_path / "101.ipynb").write_text(work(8))
    grade_class(office.course, "hw", mailed, 1, "none")
    held, late = grades()
    assert math.isnan(held)
    assert "another upload" in office.said
    office.decide("101", settle=True)
    assert grades() == [16, late] == [16, 12]

    # A corrected worksheet replaces the time that an earlier one gave.
    assert grades(corrected := MOODLE.replace("Sunday, 14", "Saturday, 13")) == [16, 14]

    for student, time in [("101", "2027-03-15 09:00"), ("103", "2027-03-12 09:00")]:
        (office.course.submitted(student, "hw") / "timestamp.txt").write_text(time)
    assert grades(corrected) == [10, 16]
    office.grade(uploads)
    assert grades(corrected) == [10, 16]


def test_the_instructors_files_are_never_overwritten(course):
    (course / "sheet.csv").write_text(CANVAS)
    assert "Nothing is graded" in refusal(course, *EXPORT)
    assert "Nothing is graded" in refusal(course, "mark")
    assert "overwrite your sheet" in refusal(course, *EXPORT[:-1], "./sheet.csv")
    assert "ends in .csv" in refusal(course, *EXPORT[:-1], "filled.xlsx")
    (course / "filled.csv").write_text("edited by hand")
    assert "filled.csv exists" in refusal(course, *EXPORT)
    assert (course / "sheet.csv").read_text() == CANVAS
    assert (course / "filled.csv").read_text() == "edited by hand"
