"""Run a command until standard input has a byte or ends, as it does when its writer dies.

This is a script, and imports nothing of the package, so that it starts quickly.
"""

import os
import subprocess
import sys

if __name__ == "__main__":
    server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    os.close(sys.stderr.fileno())  # so that the log ends when the server does
    sys.stdin.read(1)
    server.terminate()
    server.wait()
