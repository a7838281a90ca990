"""Reading and writing whole files, with the system's failures as refusals."""

import errno
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path

from knn_gui import limits
from knn_gui.messages import Code, Message, Refusal

REASONS = {
    errno.ENOENT: Code.NO_SUCH_FILE,
    errno.EACCES: Code.IN_USE if os.name == "nt" else Code.NOT_ALLOWED,  # Windows has one error for both.
    errno.EPERM: Code.NOT_ALLOWED,
    errno.EROFS: Code.NOT_ALLOWED,
    errno.EISDIR: Code.IS_FOLDER,
    errno.ENOSPC: Code.DISK_FULL,
}


def read_bytes(path: Path) -> bytes:
    try:
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            # A pipe has no size to check beforehand.
            content = file.read(-1 if path.is_file() else limits.MEGABYTES * 1_000_000 + 1)
    except OSError as fault:
        raise Refusal(Code.UNREADABLE(file=path.name, reason=reason_of(fault))) from fault
    limits.check_bytes(len(content))
    return content


def files_in(folder: Path, within: tuple[Path, ...] = ()) -> Iterator[Path]:
    """At any depth and in order, also through links, but for one that leads back to where it was reached from.

    A broken link, and a subfolder that may not be read, come as if they were files, so that they can be named.
    """
    real = folder.resolve()
    if any(passed.is_relative_to(real) for passed in within):
        return
    # Paths would be sorted without regard to case on Windows, and so give other rows and folds.
    for entry in sorted(folder.iterdir(), key=attrgetter("name")):
        try:
            if entry.is_dir():
                yield from files_in(entry, (*within, real))
            elif entry.is_file() or not entry.exists():
                yield entry
        except OSError:
            yield entry


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = (), private: bool = False) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole and on the disk.

    It keeps the rights of the file that it replaces, unless it is `private`: for its owner alone.
    """
    try:
        check_not_input(path, inputs)
        target = path.resolve()
        if target.is_dir() or (target.exists() and not os.access(target, os.W_OK)):
            number = errno.EISDIR if target.is_dir() else errno.EPERM
            raise OSError(number, os.strerror(number))
        draft = target.with_name(f".knn-gui-{uuid.uuid4().hex[:12]}")
        draft.touch(0o600 if private or target.is_file() else 0o666, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file() and not private:
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as fault:
        raise refusal_to_write(path.name, fault) from fault


def check_not_input(path: Path, inputs: Iterable[Path]) -> None:
    for source in inputs:
        with suppress(OSError):  # One of the two is not there.
            if path.samefile(source):
                raise Refusal(Code.OVERWRITES_INPUT(file=path.name))


def refusal_to_write(name: str, fault: OSError) -> Refusal:
    return Refusal(Code.UNWRITABLE(file=name, reason=reason_of(fault)))


def reason_of(fault: OSError) -> Message | str:
    return REASONS[fault.errno]() if fault.errno in REASONS else fault.strerror or str(fault)
