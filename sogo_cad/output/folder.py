"""Writing a set of files: all of them or none, each in one step, and nothing lost."""

import errno
import hashlib
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from sogo_cad.interrupts import uninterrupted
from sogo_cad.problems import InputError

_TEMPORARY = re.compile(r"\.(?P<name>.+)\.\d+-\d+\.(?P<role>new|old|removed)")


def refuse_unless_folder(folder: Path, flag: str = "--out") -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file, not a folder. Choose another folder with {flag}.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is read-only. Choose another folder with {flag}.")


@contextmanager
def reserved(waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Keep this user's other writers waiting until the block ends.

    Writing is brief, so one lock serves all folders, and none leaves a lock file of its own.
    """
    user = hashlib.sha256(os.fsencode(Path.home())).hexdigest()[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"sogo-cad-{user}.lock"), is_singleton=True)
    try:
        held = lock.acquire(timeout=0)
    except Timeout:
        waiting()
        held = lock.acquire()
    with held:
        yield


def write_files(
    files: Mapping[Path, bytes],
    remove: Iterable[Path] = (),
    is_ours: Callable[[Path], bool] | None = None,
) -> list[str]:
    """Write each file beside its place first, then move them all in, in the order given.

    A file in the way for which `is_ours` is false gets another name, and a warning is returned.
    Without `is_ours` the caller has made sure that nothing is lost.
    """
    staged: dict[Path, Path] = {}
    path, folders, remove = Path(), {path.parent for path in files}, list(remove)
    with reserved():
        abandoned = [file for folder in folders for file in leftovers(folder)]
        keep = {
            path: _free_name(path)
            for path, data in files.items()
            if is_ours and path.is_file() and not is_ours(path) and not holds(path, data)
        }
        try:
            for path, data in files.items():
                if path.is_dir():
                    raise IsADirectoryError(errno.EISDIR, "a folder has that name")
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = _beside(path, "new")
                staged[path].write_bytes(data)
            with uninterrupted():
                _swap_in(staged, remove, keep)
                _clear_away(abandoned)
        except OSError as error:
            raise _cannot_write(error, path) from None
        finally:
            for new in staged.values():
                with suppress(OSError):
                    new.unlink()
        for emptied in sorted({up for path in remove for up in path.parents[:2]}, reverse=True):
            with suppress(OSError):
                emptied.rmdir()
    return [
        f"{path} was not as sogo-cad wrote it, so it is kept as {other.name}."
        for path, other in keep.items()
    ]


def leftovers(folder: Path) -> list[Path]:
    """The hidden files of a writer that was killed. Call it within `reserved`."""
    return sorted(path for path in folder.glob(".*") if _TEMPORARY.fullmatch(path.name))


def holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _free_name(path: Path) -> Path:
    ends = ("kept" if number == 1 else f"kept-{number}" for number in count(1))
    names = (path.with_stem(f"{path.stem}-{end}") for end in ends)
    return next(name for name in names if not os.path.lexists(name))


def _cannot_write(error: OSError, path: Path) -> InputError:
    # Name the file that the user knows, not the hidden one beside it.
    named = (Path(name) for name in (error.filename, error.filename2) if name)
    path = next((other for other in named if not other.name.startswith(".")), path)
    advice = "Close any program that has it open, or write to another place."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        advice = "Free some space, or write to another place."
    return InputError(f"Cannot write {path}: {error.strerror}. No file was changed.\n{advice}")


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}.{role}")


def _duplicate(path: Path, other: Path) -> None:
    other.unlink(missing_ok=True)
    try:
        os.link(path, other, follow_symlinks=False)
    except (OSError, NotImplementedError):  # memory cards have no links
        shutil.copy2(path, other, follow_symlinks=False)


def _swap_in(staged: dict[Path, Path], remove: list[Path], keep: Mapping[Path, Path]) -> None:
    """On Windows a file that a slicer has open cannot be replaced; then put the others back."""
    undo: list[tuple[Path, Path | None]] = []  # a changed file, and where its old content is
    spare: list[Path] = []
    try:
        for path, other in keep.items():
            undo.append((other, None))
            _duplicate(path, other)
        for path in filter(os.path.lexists, remove):
            spare.append(path.replace(_beside(path, "removed")))
            undo.append((path, spare[-1]))
        for path, new in staged.items():
            old = _beside(path, "old") if os.path.lexists(path) else None
            if old:
                spare.append(old)
                _duplicate(path, old)
            new.replace(path)
            undo.append((path, old))
    except OSError:
        for path, old in reversed(undo):
            if old:
                old.replace(path)
            else:
                path.unlink(missing_ok=True)
        raise
    finally:
        for path in spare:
            path.unlink(missing_ok=True)


def _clear_away(abandoned: list[Path]) -> None:
    for path in abandoned:
        match = _TEMPORARY.fullmatch(path.name)
        assert match
        original = path.with_name(match["name"])
        with suppress(OSError):
            if match["role"] == "old" and not os.path.lexists(original):
                path.replace(original)  # it may be the only copy
            else:
                path.unlink()
