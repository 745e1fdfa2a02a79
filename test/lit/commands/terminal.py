"""Runs a command with a terminal as its standard error, and prints what the terminal got."""

import contextlib
import os
import subprocess
import sys

screen, terminal = os.openpty()
with subprocess.Popen(sys.argv[1:], stderr=terminal) as command:
    os.close(terminal)
    shown = b""
    # Reading fails once the command has closed its end.
    with contextlib.suppress(OSError):
        while chunk := os.read(screen, 4096):
            shown += chunk
print(shown)
sys.exit(command.returncode)
