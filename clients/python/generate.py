"""Regenerate the package's stubs from Parlor's .proto files. `make generate` runs this."""

import subprocess
import sys
from pathlib import Path

here = Path(__file__).resolve().parent
root = here.parents[1] / "proto"

for stale in (here / "parlor").rglob("*_pb2*.py*"):
    stale.unlink()

# The others describe what is stored, and are never served.
served = [*root.glob("parlor/v1/*.proto"), *root.glob("parlor/*/v1/game.proto")]
services = [path for path in served if path.stem.endswith("_service")]
for outputs, protos in [
    ([f"--python_out={here}", f"--mypy_out=quiet:{here}"], served),
    ([f"--grpc_python_out={here}", f"--mypy_grpc_out=quiet:{here}"], services),
]:
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={root}"]
    subprocess.run([*protoc, *outputs, *map(str, sorted(protos))], check=True)
