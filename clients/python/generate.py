"""Generate the `parlor` package, with type stubs, from Parlor's .proto files."""

import subprocess
import sys
from pathlib import Path

here = Path(__file__).resolve().parent
root = here.parents[1] / "proto"
protos = [str(path) for path in sorted(root.rglob("*.proto"))]
outputs = [
    f"--python_out={here}",
    f"--grpc_python_out={here}",
    f"--mypy_out=quiet:{here}",
    f"--mypy_grpc_out=quiet:{here}",
]
protoc = [sys.executable, "-m", "grpc_tools.protoc", f"--proto_path={root}"]
sys.exit(subprocess.call([*protoc, *outputs, *protos]))
