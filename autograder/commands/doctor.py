"""`autograder doctor`: what this machine can do, and what to install for the rest."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import webbrowser
from contextlib import closing
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from autograder.arguments import version
from autograder.files import WINDOWS_PATH_LETTERS, allows_long_paths
lazy from autograder.upkeep.originals import manual

Finding = tuple[bool, str]  # whether all is well, and what to say


def run() -> None:
    system = f"{platform.system()} on {platform.machine()}, {os.process_cpu_count()} cores"
    print(f"autograder {version()}, Python {platform.python_version()}, {system}")
    for topic, (is_well, text) in _findings().items():
        print(f"{'ok' if is_well else 'NO'}  {topic + ':':<11}{text}")


def _findings() -> dict[str, Finding]:
    if lacking := _lacking_libraries():  # the other checks need them
        words = " ".join(f'"{name}"' for name in lacking)
        return {
            "Libraries": (
                False,
                f"some are missing or too old. Run: {_python()} -m pip install {words}",
            )
        }
    findings = {
        "Libraries": (True, "all are installed, so `demo`, `verify`, `release` and `export` run."),
        "Grading": _confinement(),
        "Notebooks": _kernel(),
        "Marking": _browser(),
        "Manual": (True, f"it is in {manual()}."),
    }
    if not allows_long_paths():
        findings["Paths"] = (
            False,
            f"Windows stops at {WINDOWS_PATH_LETTERS} letters. Keep the course in a folder with a "
            "short path, or switch on Win32 long paths (LongPathsEnabled).",
        )
    return findings


def _lacking_libraries() -> list[str]:
    scripts = metadata.entry_points(group="console_scripts", name="autograder")
    lines = next((script.dist.requires for script in scripts if script.dist), None) or []
    return [
        f"{needed.name}{needed.specifier}"
        for needed in map(Requirement, lines)
        if (not needed.marker or needed.marker.evaluate({"extra": ""})) and not _is_met(needed)
    ]


def _is_met(needed: Requirement) -> bool:
    try:
        return needed.specifier.contains(metadata.version(needed.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False


def _confinement() -> Finding:
    from autograder.config import Limits
    from autograder.run.probe import probe
    from autograder.run.sandbox import NATIVE, NotConfined, require_confinement
    from autograder.run.start import child_starter
    from autograder.run.starter import Confinement

    with tempfile.TemporaryDirectory() as folder:
        master = Path(folder, "master.ipynb")
        master.touch()
        try:
            require_confinement()
            confinement = Confinement(NATIVE, Limits(), [master])
            with closing(child_starter(confinement, master.parent, [], [])) as starter:
                probe(starter, master)
        except NotConfined as error:
            return False, str(error)
    means = "Seatbelt" if NATIVE == "seatbelt" else "Landlock and seccomp"
    return True, f"students' code is confined by {means}, as a probe has just shown."


def _kernel() -> Finding:
    from jupyter_client.kernelspec import NoSuchKernel, get_kernel_spec

    remedy = f"Run: {_python()} -m ipykernel install --user"
    try:
        program = get_kernel_spec("python3").argv[0]
    except NoSuchKernel:
        return False, f"Jupyter has no python3 kernel. {remedy}"
    # Jupyter takes a bare `python` to mean the one that it runs in.
    if os.sep in program and Path(program).parent != Path(sys.executable).parent:
        return False, f"Jupyter's python3 kernel is another Python ({program}). {remedy}"
    return True, "`jupyter lab` runs them with this Python."


def _browser() -> Finding:
    try:
        webbrowser.get()
    except webbrowser.Error:
        return False, "no browser was found. Open the address that `mark` prints in any browser."
    return True, "`mark` opens a browser."


def _python() -> str:
    """As one would type it here."""
    is_usual = shutil.which("python") == sys.executable
    return "python" if is_usual else subprocess.list2cmdline([sys.executable])
