"""The tests want `parlord` on PATH, and `liars-dice` from the examples."""

import json
import os
import signal
import subprocess

import pytest

import parlor

KEY = "a key that is long enough"


class Server:
    def __init__(self, folder, program="parlord"):
        self.folder, self.program, self.address = folder, program, "127.0.0.1:0"
        self.start()

    def start(self):
        flags = [f"--grpc={self.address}", "--http=127.0.0.1:0", f"--store={self.folder}"]
        self.process = subprocess.Popen(
            [self.program, *flags, "--log-format=json"],
            env={**os.environ, "PARLOR_API_KEY": KEY},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        lines = map(json.loads, self.process.stderr)
        self.address = next(line["grpc"] for line in lines if line["msg"] == "serving")

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)
        os.waitpid(self.process.pid, os.WUNTRACED)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def client(self, **options):
        return parlor.Client(self.address, **{"api_key": KEY, **options})


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in ("PARLOR_SERVER", "PARLOR_TOKEN", "PARLOR_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def server(tmp_path):
    running = Server(tmp_path / "store")
    yield running
    running.kill()


@pytest.fixture
def dice_server(tmp_path, monkeypatch):
    monkeypatch.setenv("PARLOR_API_KEY", KEY)
    running = Server(tmp_path / "store", "liars-dice")
    yield running.address
    running.kill()


@pytest.fixture
def client(server):
    with server.client() as connected:
        yield connected
