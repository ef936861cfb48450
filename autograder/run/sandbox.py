"""Confinement: Landlock for files, seccomp for system calls, resource limits for the rest."""

import errno
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from autograder.files import MB

Mode = Literal["landlock", "user", "none"]
MAX_OPEN_FILES = 64
CLONE_THREAD = 0x10000

SYSTEM_PATHS = [
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/dev/zero"),
]
# Every other call is refused, so root's powers and new kernel features are out of reach too.
ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close fstat stat lstat newfstatat statx
    statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64 getcwd chdir fsync
    fdatasync ftruncate unlink unlinkat rename renameat renameat2 umask dup dup2 dup3 pipe pipe2
    poll ppoll select pselect6 mmap munmap mremap mprotect madvise brk mbind futex
    set_robust_list rseq membarrier sched_yield sched_getaffinity getcpu rt_sigaction
    rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause clock_gettime
    clock_getres gettimeofday time times nanosleep clock_nanosleep getrusage getpid getppid
    gettid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo exit exit_group
"""


def landlock_problem() -> str:
    """Why this machine cannot confine student code; empty if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        import py_landlock

        py_landlock.get_abi_version()
    except Exception as error:
        return f"the kernel offers no Landlock ({error})"
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "the system library libseccomp is missing"
    return ""


def readable_paths(secrets: list[Path]) -> list[str]:
    """Python and its libraries, with any secret that lies among them cut out."""
    import numpy

    roots: list[str | Path] = [
        *SYSTEM_PATHS,
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *site.getsitepackages(),
        site.getusersitepackages(),
        Path(numpy.__file__).parents[1],
    ]
    real = {Path(root).resolve() for root in roots}
    hidden = [secret.resolve() for secret in secrets]
    return sorted({str(path) for root in real if root.exists() for path in _without(root, hidden)})


def _without(path: Path, secrets: list[Path]) -> Iterator[Path]:
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
    elif path not in secrets:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _without(entry, secrets)


@dataclass
class Sandbox:
    """Built once in the template, and entered by each child."""

    mode: Mode
    readable: list[str]
    memory_mb: int
    file_mb: int

    def __post_init__(self) -> None:
        self._calls = _call_filter() if self.mode == "landlock" else None
        self._files = _file_rules(self.readable) if self.mode == "landlock" else None

    def enter(self, scratch: Path) -> None:
        self._limit_resources()
        if self.mode == "user":
            _become_nobody(scratch)
        if self._files and self._calls:
            self._files.add_path_rule(scratch, access=_scratch_rights()).apply()
            self._calls.load()

    def _limit_resources(self) -> None:
        import resource

        import psutil

        limits = {
            resource.RLIMIT_FSIZE: self.file_mb * MB,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }
        if sys.platform == "linux":
            in_use = psutil.Process().memory_info().vms
            limits[resource.RLIMIT_AS] = in_use + self.memory_mb * MB
        for kind, wanted in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
            resource.setrlimit(kind, (value, value))


def _become_nobody(scratch: Path) -> None:
    import contextlib
    import pwd
    import resource

    nobody = pwd.getpwnam("nobody")
    os.chown(scratch, nobody.pw_uid, nobody.pw_gid)
    os.setgroups([])
    os.setgid(nobody.pw_gid)
    os.setuid(nobody.pw_uid)
    try:
        _call_filter().load()
    except (OSError, RuntimeError):
        # Without seccomp, the count of processes is all that stops a fork from outliving us.
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))


def _scratch_rights() -> Any:
    """Plain files only: with no folders or links, one listing shows all the disk in use."""
    from py_landlock import AccessFs as Fs

    return Fs.READ_FILE | Fs.READ_DIR | Fs.WRITE_FILE | Fs.TRUNCATE | Fs.MAKE_REG | Fs.REMOVE_FILE


def _file_rules(readable: list[str]) -> Any:
    from py_landlock import AccessFs, Landlock

    # Not strict: what an older Landlock lacks (truncation, signals, sockets), seccomp refuses.
    rules = Landlock(strict=False)
    for path in readable:
        listing = AccessFs.READ_DIR if Path(path).is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    return rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def _call_filter() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in ALLOWED_CALLS.split():
        if seccomp.resolve_syscall(seccomp.system_arch(), name) != -1:
            calls.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened for reading.
    calls.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, os.O_TRUNC, 0))
    for writing in (os.O_WRONLY, os.O_RDWR):
        calls.add_rule(ALLOW, "openat", Arg(2, MASKED_EQ, os.O_ACCMODE, writing))
    # Threads but no processes. clone3 hides its flags, so send the C library back to clone.
    calls.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read, not to raise
    for command in ("F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_DUPFD_CLOEXEC"):
        calls.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX):
        calls.add_rule(ALLOW, "ioctl", Arg(1, EQ, request))
    return calls
