"""Wine says that it has made a link, and makes none. Windows refuses, unless it is in developer mode."""

import errno
import os


def _refuse(*_paths: object, **_options: object) -> None:
    raise OSError(errno.EINVAL, "A required privilege is not held by the client", None, 1314)


os.symlink = _refuse
