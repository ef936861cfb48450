"""The marking page's web server. It answers this machine only, and only with a marker's token."""

import asyncio
import errno
import json
import logging
import os
import secrets
import socket
import sqlite3
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError, validate_call
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from autograder.course import Course
from autograder.errors import CourseError
from autograder.files import MB, write_whole
from autograder.marking.classwork import Classwork
from autograder.marking.handed_in import own_files, shown_file
from autograder.marking.handing_out import Holds
from autograder.marking.links import tokens
from autograder.marking.marks import Conflict
from autograder.marking.republish import Republisher
from autograder.marking.reviews import QUEUE
from autograder.marking.tab import CALLS, Tab, entry_of
from autograder.marking.views import render
from autograder.pages.render import TEMPLATES
from autograder.record.gradebook import last_graded_first

log = logging.getLogger(__name__)
STATIC = {path.name: path for path in Path(__file__).with_name("static").iterdir()}
STATIC["page.css"] = TEMPLATES / "page.css"
MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript"}
LOOPBACK = "127.0.0.1"
NEARBY_PORTS = 50
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# The report and the feedback bring their own policy, which also applies.
PUBLISHED_POLICY = "script-src 'none'; frame-ancestors 'none'"


class Site:
    """What all requests share."""

    def __init__(self, course: Course, markers: list[str], demo: bool) -> None:
        self.course, self.tokens = course, tokens(course, markers)
        self.republisher = Republisher(course)
        self.tickets: dict[str, str] = {}  # each leads to a link, once
        self._demo, self._lock = demo, threading.Lock()
        self._open: dict[str, tuple[Classwork, Holds]] = {}

    def open(self, assignment: str) -> tuple[Classwork, Holds]:
        with self._lock:
            if assignment not in self._open:
                if assignment not in last_graded_first(self.course):
                    raise CourseError(f"Nothing of {assignment!r} is graded.")
                work = Classwork(self.course, assignment, self._demo)
                self._open[assignment] = work, Holds(self.course, assignment)
                self.republisher.ask(assignment)
            return self._open[assignment]

    def page(self, marker: str, assignment: str) -> str:
        return f"/token={self.tokens[marker]}/mark/{quote(assignment)}/"


class Handler(RequestHandler):
    """Refuses a request from another site, or by a name that is not this machine's."""

    def initialize(self, site: Site) -> None:
        self.site = site

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", POLICY)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cross-Origin-Resource-Policy", "same-origin")

    def prepare(self) -> None:
        request, headers = self.request, self.request.headers
        own = f"http://{request.host}"  # the port may be another, through ssh
        is_link = request.method == "GET" and headers.get("Sec-Fetch-Mode") == "navigate"
        is_foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and not is_link
        is_local = request.host_name in (LOOPBACK, "localhost", "[::1]")
        if is_foreign or not is_local or headers.get("Origin", own) != own:
            raise HTTPError(403)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs["exc_info"][1] if "exc_info" in kwargs else None
        said = {
            403: "This link is not valid. Use one that `autograder mark` printed.",
            404: "There is no such page.",
        }.get(status_code, "The server failed. Its terminal says why.")
        if isinstance(error, CourseError | OSError):
            said = str(error)
            self.set_status(_status(error))
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(said)

    def log_exception(self, kind: Any, error: BaseException | None, trace: Any) -> None:
        """Tornado's own would write the token into the log."""
        if not isinstance(error, HTTPError | CourseError):
            log.error("A request failed", exc_info=error)


class Refused(Handler):
    """Any address without a token."""

    def prepare(self) -> None:
        raise HTTPError(403)


class Ticket(Handler):
    """Other users of the machine can read a browser's command line, so that holds no token."""

    def get(self, ticket: str) -> None:
        if ticket not in self.site.tickets:
            raise HTTPError(403)
        self.redirect(self.site.tickets.pop(ticket))


class Signed(Handler):
    """The token is in the path, where relative links keep it. A cookie would go to every port."""

    def prepare(self) -> None:
        super().prepare()
        given = self.path_args.pop(0).encode()
        known = self.site.tokens.items()
        self.marker = next((n for n, t in known if secrets.compare_digest(t.encode(), given)), "")
        if not self.marker:
            raise HTTPError(403)


class Page(Signed):
    async def get(self, assignment: str) -> None:
        work, _ = await asyncio.to_thread(self.site.open, assignment)
        course = self.site.course
        values = {"marker": self.marker, "assignments": last_graded_first(course), "queue": QUEUE}
        report = course.report(assignment).relative_to(course.root).as_posix()
        self.write(render("page", work=work, report=report, **values))


class Static(Signed):
    def get(self, name: str) -> None:
        if name not in STATIC:
            raise HTTPError(404)
        self.set_header("Content-Type", f"{MEDIA_TYPES[STATIC[name].suffix]}; charset=utf-8")
        self.write(STATIC[name].read_bytes())


class Call(Signed):
    async def post(self, assignment: str, name: str) -> None:
        if name not in CALLS:
            raise HTTPError(404)
        self.write(await asyncio.to_thread(self._call, assignment, name))

    def _call(self, assignment: str, name: str) -> dict[str, Any]:
        work, holds = self.site.open(assignment)
        try:
            body = json.loads(self.request.body)
            who = _checked(_caller)(**body["caller"])
            tab = Tab(work, holds, self.site.republisher, self.marker, *who)
            method, arguments = _checked(getattr(Tab, name)), dict(body["arguments"])
        except ValueError, LookupError, TypeError:
            raise CourseError("The request is not one that the page makes.") from None
        try:
            return method(tab, **arguments)
        except ValidationError as error:
            raise CourseError(f"The request is not one that the page makes: {error}") from None


class Download(Signed):
    """A student's file, which the browser saves and never opens."""

    def get(self, assignment: str, handle: str, number: str) -> None:
        work, _ = self.site.open(assignment)
        files = own_files(entry_of(work, handle).submission)
        if int(number) >= len(files):
            raise HTTPError(404)
        file = files[int(number)]
        name = quote(os.fsencode(f"{handle[:6]}-{number}{file.suffix}"))
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
        self.write(file.read_bytes())


class Published(Signed):
    """The class report and what it links to, by their paths from the course folder."""

    async def get(self, name: str) -> None:
        course = self.site.course
        path = Path(os.path.normpath(course.root / name))
        if path.parent == course.notebooks / "lectures" and path.suffix == ".ipynb":
            if not path.is_file():
                raise HTTPError(404)
            self.write(await asyncio.to_thread(render, "lecture", file=shown_file(path)))
            return
        for assignment in last_graded_first(course):
            student = path.parent.parent.name
            if path in (course.report(assignment), course.feedback(student, assignment)):
                await asyncio.to_thread(self.site.republisher.wait, assignment)
                if path.is_file():
                    self.set_header("Content-Security-Policy", PUBLISHED_POLICY)
                    self.write(path.read_bytes())
                    return
        raise HTTPError(404)


def _caller(
    tab: str, names: bool, unsent: list[tuple[str, str]]
) -> tuple[str, bool, list[tuple[str, str]]]:
    return tab, names, unsent


@cache
def _checked(function: Callable[..., Any]) -> Callable[..., Any]:
    return validate_call(function)


def _status(error: Exception) -> int:
    """The page tries again after a 503: the disk may be full, or the gradebook busy."""
    if isinstance(error, Conflict):
        return 409
    is_busy = isinstance(error.__context__, sqlite3.OperationalError)
    return 503 if is_busy or isinstance(error, OSError) else 422


def listen(course: Course, port: int) -> list[socket.socket]:
    """On last time's port if that is nearby: a browser keeps unsent marks for one port only."""
    memory, nearby = course.cache / "marking.port", range(port, min(port + NEARBY_PORTS, 2**16))
    last = memory.read_text() if memory.is_file() else ""
    for each in sorted(nearby, key=lambda each: f"{port} {each}" != last):
        try:
            sockets = bind_sockets(each, LOOPBACK)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
        else:
            write_whole(memory, f"{port} {each}")
            return sockets
    raise CourseError(f"No port at or just above {port} is free. Choose another with --port.")


def address(sockets: list[socket.socket]) -> str:
    return f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}"


def open_browser(site: Site, sockets: list[socket.socket], page: str) -> None:
    site.tickets[ticket := secrets.token_hex()] = page
    url = f"{address(sockets)}/open/{ticket}"
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def serve(site: Site, sockets: list[socket.socket]) -> None:
    """Until Ctrl-C."""
    signed, shared = r"/token=([^/]*)", {"site": site}
    routes = {
        r"/open/(\w+)": Ticket,
        rf"{signed}/mark/([^/]+)/": Page,
        rf"{signed}/mark/([^/]+)/(\w+)": Call,
        rf"{signed}/mark/([^/]+)/file/(\w+)/([0-9]{{1,4}})": Download,
        rf"{signed}/static/([\w.]+)": Static,
        rf"{signed}/course/(.+)": Published,
        r".*": Refused,
    }
    application = Application(
        [(pattern, handler, shared) for pattern, handler in routes.items()],
        log_function=lambda handler: None,
    )

    async def forever() -> None:
        HTTPServer(application, max_body_size=2 * MB).add_sockets(sockets)
        await asyncio.Event().wait()

    with suppress(KeyboardInterrupt):
        asyncio.run(forever())
