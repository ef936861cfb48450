"""What a student is told about a hidden run. The words are fixed, so the run cannot leak."""

from collections.abc import Iterable

from autograder.config import Limits


def limit_hit(limit: str, limits: Limits) -> str:
    return {
        "seconds": f"hit the time limit of {limits.seconds:g} seconds",
        "memory_mb": f"hit the memory limit of {limits.memory_mb} MB",
        "processes": f"hit the limit of {limits.processes} processes and threads",
        "result_mb": f"returned more than the limit of {limits.result_mb} MB",
        "disk_mb": f"hit the disk limit of {limits.disk_mb} MB",
        "file_mb": f"hit the file size limit of {limits.file_mb} MB",
        "crash": "crashed or ended the Python process",
    }[limit]


def listed(names: Iterable[str]) -> str:
    return " and ".join(f"`{name}`" for name in sorted(names))


def stood_in(name: str, helpers: Iterable[str], gained: bool) -> str:
    outcome = (
        "The better result counts, so one slip is charged once."
        if gained
        else "That earned no more, so it has a slip of its own."
    )
    return f"`{name}` was also judged with a right {listed(helpers)} in place of yours. {outcome}"
