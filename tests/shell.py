"""What a real shell makes of a command that the program offers to copy."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def shell_words(command, powershell=None):
    """In the system's own shell, sh or cmd, unless the path of a PowerShell is given."""
    name, _, rest = command.partition(" ")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "echo.py").write_text(ECHO)
        line = f'"{sys.executable}" echo.py {rest}'
        done = subprocess.run(
            [powershell, "-NoProfile", "-Command", f"& {line}"] if powershell else line,
            shell=not powershell,
            cwd=folder,
            env=os.environ | {"price": "expanded", "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"},
            input=b"",
            capture_output=True,
            check=True,
        )
    return [name, *json.loads(done.stdout)]
