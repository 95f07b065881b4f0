"""A parlord of this process's own, which its environments share."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class _Server:
    def __init__(self) -> None:
        program = shutil.which("parlord")
        if not program:
            raise FileNotFoundError(
                "parlord is not on PATH; install it with `go install ./cmd/parlord` in Parlor's"
                " repository, or set PARLOR_SERVER to the gRPC address of one that is running"
            )
        flags = ["--grpc=127.0.0.1:0", "--http=127.0.0.1:0", "--store=:memory:", "--rate-limit=0"]
        flags += [f"--env-workers={os.cpu_count() or 1}", "--log-format=json"]
        keeper = [sys.executable, "-I", "-S", str(Path(__file__).with_name("_keeper.py"))]
        self.process = subprocess.Popen(
            [*keeper, program, *flags],
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # Those variables are meant for some other server, and Ctrl-C for this program.
            env={name: v for name, v in os.environ.items() if not name.startswith("PARLOR_")},
            start_new_session=True,
        )
        self.owner, self.users = os.getpid(), 0
        atexit.register(self.stop)

        assert self.process.stderr
        log = ""
        for line in self.process.stderr:
            if '"msg":"serving"' in line:
                self.address: str = json.loads(line)["grpc"]
                threading.Thread(target=self._relay_faults, daemon=True).start()
                return
            log += line
        self.process.stderr.close()
        self.stop()
        raise RuntimeError(f"{program} did not start: {log.strip()}")

    def _relay_faults(self) -> None:
        assert self.process.stderr
        with self.process.stderr as log:
            for line in log:
                if '"level":"info"' not in line:
                    print("parlord:", line, end="", file=sys.stderr)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        if self.owner == os.getpid() and self.process.poll() is None:
            assert self.process.stdin
            with self.process.stdin as keeper:
                keeper.write("\n")  # a forked child may hold the pipe open
            self.process.wait()


_lock = threading.Lock()
_shared: _Server | None = None


@contextmanager
def local_server() -> Iterator[str]:
    """Give the address of the shared server. It runs for as long as it has a user."""
    global _shared
    with _lock:
        if _shared is None or _shared.owner != os.getpid() or _shared.users == 0:
            _shared = _Server()
        server = _shared
        server.users += 1
    try:
        yield server.address
    finally:
        with _lock:
            server.users -= 1
            if server.users == 0:
                server.stop()
