"""Run the README's two commands with Windows Python, under Wine, on a copy of this checkout.

python tests/under_wine.py FOLDER [--python VERSION] [--no-demo] [PYTEST ARGUMENTS]

It needs Debian's wine, wine64 and binutils, and micromamba. FOLDER keeps Python and the libraries
for the next run. Without arguments for pytest, it runs those tests that depend most on the system.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
TESTS = ["tests/systems", "tests/engine/test_run.py"]
REQUIRED = PROJECT["requires-python"].removeprefix(">=")
# Libraries written in Rust import this function, which Wine 8 has only under its older name.
RANDOM_BYTES = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def make_python(folder: Path, version: str) -> None:
    command = ["micromamba", "create", "-qy", "--prefix", folder, "--platform", "win-64"]
    command += ["--override-channels", "--channel", "conda-forge", f"python={version}"]
    if subprocess.call(command):
        shutil.rmtree(folder, ignore_errors=True)
        sys.exit(f"Could not get Python {version} for Windows. --python names another version.")
    # Wine 8 stops at WMI and at CopyFile2. Python has other ways, where it finds them missing.
    (folder / "DLLs/_wmi.pyd").unlink()
    for module in (folder / "Lib/shutil.py", folder / "Lib/pathlib/_os.py"):
        module.write_text(module.read_text().replace("CopyFile2", "NoCopyFile2"))


def make_windows(prefix: Path) -> None:
    wine("winecfg", "-v", "win10", cwd=prefix.parent)
    if not (library := prefix / "drive_c/windows/system32/bcryptprimitives.dll").exists():
        (exports := prefix / "random.def").write_text(RANDOM_BYTES)
        link = ["ld", "-m", "i386pep", "--shared", "--entry=0", "-o", library, exports]
        subprocess.run(link, check=True)


def copy_checkout(copy: Path, version: str) -> None:
    """With changes that are not committed yet."""
    for old in copy.glob("*"):
        if old.name != ".venv":
            shutil.rmtree(old) if old.is_dir() else old.unlink()
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)
    if version != REQUIRED:
        _for_older_python(copy, version)


def _for_older_python(copy: Path, version: str) -> None:
    """Ask for the Python that there is, and import at once where it has no lazy imports."""
    for part in ("autograder", "notebooks", "tests"):
        for path in (copy / part).rglob("*.py"):
            path.write_text(re.sub(r"(?m)^lazy ", "", path.read_text()))
    for name, dot, form in (("pyproject.toml", ".", '">={}"'), ("run.py", ", ", "({})")):
        old, new = (form.format(each.replace(".", dot)) for each in (REQUIRED, version))
        (copy / name).write_text((copy / name).read_text().replace(old, new))


def wine(*command: str | Path, cwd: Path) -> None:
    """Through pipes, since Wine gives Python no handle to a plain file or a missing terminal."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=cwd, text=True, **pipes) as process:
        process.stdin.close()
        for line in process.stdout:
            print(line, end="", flush=True)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed under Wine.")


def main(folder: Path, version: str, demo: bool, tests: list[str]) -> None:
    python, prefix, copy = (folder / name / version for name in ("python", "wine", "checkout"))
    if not (python / "python.exe").exists():
        make_python(python, version)
    copy_checkout(copy, version)
    os.environ.update(WINEPREFIX=str(prefix), WINEDEBUG="-all", WINEDLLOVERRIDES="mscoree,mshtml=")
    os.environ.update(LC_ALL="C.UTF-8", PYTHONUTF8="1", PIP_COMPILE="0")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    prefix.mkdir(parents=True, exist_ok=True)
    # Started here, the server and Wine's services hold none of the pipes open.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineserver", "--persistent"], **quiet)
    try:
        subprocess.run(["wine", "wineboot"], **quiet)
        make_windows(prefix)
        os.environ["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"  # numpy needs more than Wine's own has
        if demo:
            wine(python / "python.exe", "run.py", "demo", cwd=copy)
        wine(python / "python.exe", "run.py", "test", *(tests or TESTS), cwd=copy)
    finally:
        subprocess.run(["wineserver", "--kill"], **quiet)  # this folder's alone


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--python", default=REQUIRED, metavar="VERSION")
    parser.add_argument("--no-demo", dest="demo", action="store_false")
    options, rest = parser.parse_known_args()
    for program in ("wine", "micromamba", "ld"):
        if not shutil.which(program):
            parser.error(f"{program} is not installed")
    main(options.folder.resolve(), options.python, options.demo, rest)
