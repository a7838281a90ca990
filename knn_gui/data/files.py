"""Reading and writing whole files, with the system's failures as refusals."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from knn_gui.data import limits
from knn_gui.messages import Code, Message, Refusal

REASONS = {
    errno.ENOENT: Code.NO_SUCH_FILE,
    errno.EACCES: Code.NOT_ALLOWED,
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
        raise Refusal(Code.UNREADABLE(file=path.name, reason=_reason(fault))) from fault
    limits.check_bytes(len(content))
    return content


@contextmanager
def replacing(path: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole and on the disk."""
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise Refusal(Code.OVERWRITES_INPUT(file=path.name))
        target = path.resolve()
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".knn-gui-") as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as fault:
        raise Refusal(Code.UNWRITABLE(file=path.name, reason=_reason(fault))) from fault


def _reason(fault: OSError) -> Message | str:
    return REASONS[fault.errno]() if fault.errno in REASONS else fault.strerror or str(fault)
