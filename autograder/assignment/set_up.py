"""The code of a released notebook's set-up cell. `packing` copies the function's text."""


def _set_up(packed: str) -> None:
    import atexit
    import base64
    import importlib
    import io
    import shutil
    import sys
    import tempfile
    import zipfile
    import zlib
    from pathlib import Path

    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
    names = archive.namelist()

    # The checks go to a temporary folder, which Python searches first.
    if code := [name for name in names if name.startswith(("checks/", "examples.py"))]:
        prefix = f"checks-{zlib.crc32(packed.encode()):08x}-"
        earlier = [p for p in map(str, sys.path) if prefix in p and Path(p, "examples.py").exists()]
        folder = earlier[0] if earlier else tempfile.mkdtemp(prefix=prefix)
        if not earlier:
            archive.extractall(folder, code)
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            for module in [m for m in sys.modules if m.split(".")[0] in ("checks", "examples")]:
                del sys.modules[module]
        sys.path[:] = [folder, *(p for p in sys.path if p != folder)]

    # Data go to the working folder. A file that is already there is left alone.
    for name in names:
        if name.startswith("files/") and not (path := Path(name[6:])).exists():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(archive.read(name))
            except OSError as error:
                print(f"Cannot write {path.absolute()}: {error.strerror}. Work in another folder.")
    importlib.invalidate_caches()

    large = archive.read("large.txt").decode().splitlines()
    if lacking := [name for name in large if not Path(name).exists()]:
        print("This notebook needs data that are too large to travel inside it.")
        for name in lacking[:5]:
            print(f"Copy {name} from the handout to {Path(name).absolute()}")
        if lacking[5:]:
            print(f"Do the same for {len(lacking) - 5} more files, then run this cell again.")
