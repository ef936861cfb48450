"""Both pages as Chromium lays them out."""

import pytest
from browser import chromium_page
from pages.made_up import RAISES, RECOGNISED, class_of, course_in, hostile, student, unscored

from autograder.pages.feedback import feedback_page
from autograder.pages.report import report_page

PHONE, DESKTOP = 320, 1280
MARKUP = "</title></pre>\"'><img src=x onerror=alert(1)><script>alert(1)</script>`<iframe>`"


@pytest.fixture(scope="module")
def page():
    with chromium_page() as page:
        yield page


@pytest.fixture
def show(page, tmp_path):
    """Open a page. The test fails if it fetches anything or breaks its own policy."""
    trouble = []

    def on_console(message):
        trouble.append(message.text)

    def on_request(request):
        if not request.is_navigation_request():
            trouble.append(request.url)

    def open_html(html, width=DESKTOP):
        path = tmp_path / "grading" / "page.html"
        path.parent.mkdir(exist_ok=True)
        path.write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    page.on("console", on_console)
    page.on("request", on_request)
    yield open_html
    page.remove_listener("console", on_console)
    page.remove_listener("request", on_request)
    assert trouble == []


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def size(page):
    return page.evaluate("[document.documentElement.scrollWidth, document.body.scrollHeight]")


def both_pages(root, standing, text="notes.docx"):
    classmates = [student(f"{at}", RAISES, name=text) for at in range(101)]
    report = report_page(course_in(root), text[:50], [standing, *classmates], [(text, text)])
    return [feedback_page(text, standing), report]


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_nothing_scrolls_sideways(show, tmp_path, width):
    pages = [
        *both_pages(tmp_path, student("ada", RECOGNISED)),
        *both_pages(tmp_path, hostile("W" * 300), "W" * 300),
        feedback_page("spread", unscored("ada", "unreadable")),
    ]
    for html in pages:
        page = show(html, width)
        unfold(page)
        assert size(page)[0] == width


def test_markup_from_users_stays_text(show, tmp_path):
    for html in both_pages(tmp_path, hostile(MARKUP), MARKUP):
        page = show(html)
        assert page.locator("img, script, iframe, [onerror]").count() == 0
        assert "<script>alert(1)</script>" in page.inner_text("main")


@pytest.mark.parametrize("unit", ["x", "\n.", "\ud800"], ids=["long", "tall", "unencodable"])
def test_endless_text_is_bounded(tmp_path, unit):
    text = "x" * 200 + unit * 1_000_000
    for html in both_pages(tmp_path, hostile(text), text):
        assert len(html.encode()) < 500_000


def test_the_policy_would_stop_a_script_that_slipped_through(page):
    html = feedback_page("spread", student())
    page.set_content(html.replace("</main>", "<script>document.title = 'ran'</script></main>"))
    assert page.title() == "spread: feedback for ada"


def test_the_mistake_is_beside_the_code_or_above_it_on_a_phone(show):
    html = feedback_page("spread", student("ada", RECOGNISED))
    page = show(html, DESKTOP)
    mistake, code = (page.locator(name).bounding_box() for name in (".mistake", ".code"))
    assert mistake["y"] == code["y"]
    assert mistake["x"] + mistake["width"] < code["x"]
    page = show(html, PHONE)
    mistake, code = (page.locator(name).bounding_box() for name in (".mistake", ".code"))
    assert mistake["y"] + mistake["height"] < code["y"]


def test_a_link_in_the_report_opens_the_feedback(show, tmp_path):
    course, standing = course_in(tmp_path), student("zoë o'brien #1 100%")
    feedback = course.feedback(standing.student, "spread")
    feedback.parent.mkdir(parents=True)
    feedback.write_text(feedback_page("spread", standing), encoding="utf-8")
    page = show(report_page(course, "spread", [standing], []))
    page.click(".roster a")
    page.wait_for_selector("#total")
    assert page.title() == f"spread: feedback for {standing.student}"


def test_three_thousand_students_fit_on_a_few_screens(show, tmp_path):
    page = show(report_page(course_in(tmp_path), "spread", class_of(3000), []))
    assert page.locator(".roster a").count() == 3000
    assert size(page)[1] < 6 * 800


def test_printing_unfolds_the_class_list(show, tmp_path):
    page = show(report_page(course_in(tmp_path), "spread", class_of(120), []))
    visible = "link => link.checkVisibility()"
    assert not page.locator(".roster a").last.evaluate(visible)
    page.emulate_media(media="print")
    printed = page.locator(".roster a").last.evaluate(visible)
    page.emulate_media(media="null")
    assert printed
