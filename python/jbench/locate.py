import json
import os
import shlex
import shutil
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from .errors import MachineError

HOW_TO_INSTALL = (
    "With Node.js 20.19 or later, run `npm run setup && npm install -g .` in a checkout of jbench. "
    "Or set JBENCH_COMMAND to the command that runs it, such as `node /path/to/jbench/dist/cli/main.js`."
)


def _checkouts() -> Iterator[Path]:
    """The folder that this package lies in, and the one that pip installed it from."""
    yield Path(__file__).resolve().parent.parent.parent
    try:
        origin = json.loads(metadata.distribution("jbench").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return
    url = urlparse(origin.get("url", ""))
    if url.scheme == "file":
        yield Path(url2pathname(url.path)).parent


def find_command() -> list[str]:
    """The words that run jbench."""
    if command := shlex.split(os.environ.get("JBENCH_COMMAND", "")):
        return command
    if node := shutil.which("node"):
        for checkout in _checkouts():
            if (main := checkout / "dist" / "cli" / "main.js").is_file():
                return [node, str(main)]
    if installed := shutil.which("jbench"):
        return [installed]
    raise MachineError(f"The jbench command was not found. {HOW_TO_INSTALL}")
