"""A Harbor environment on bubblewrap, for machines with no Docker engine. It is for tests only.

It follows the task's Dockerfile in a new root folder, with real users and owners, so Harbor must run as root or in a
user namespace with a range of ids. There is no network, and so three things are stand-ins:

- The base image is this machine's /usr, with Node and npm where the image has them.
- `apt-get` does nothing.
- While building, `npm ci` links to `libraries`: a folder in which it has really run, on the same lockfile.
"""

import asyncio
import shlex
import shutil
import tempfile
from pathlib import Path
from string import Template

from harbor.environments.base import BaseEnvironment, ExecResult

BASE_IMAGE = "node:20-bookworm-slim"
HOMES = {"root": "/root", "node": "/home/node"}
CAPABILITIES = ["CHOWN", "DAC_OVERRIDE", "FOWNER", "SETGID", "SETUID"]
NPM_FOLDERS = list(Path("/usr/lib").glob("node_modules"))
FILES = {
    "etc/passwd": "root:x:0:0::/root:/bin/bash\nnode:x:1000:1000::/home/node:/bin/bash\n",
    "etc/group": "root:x:0:\nnode:x:1000:\n",
    "stand-ins/apt-get": "#!/bin/sh\n",
    "stand-ins/npm": """#!/bin/sh
[ "$1" = ci ] && cmp package-lock.json /libraries/package-lock.json && ln -s /libraries/node_modules .
""",
}
BASE_LAYER = """
mkdir -p /root /home/node /opt /logs/agent /logs/verifier /logs/artifacts
mkdir -m 1777 /tmp
chmod 777 /logs/*
chown node:node /home/node
ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
"""


class Bubblewrap(BaseEnvironment):
    def __init__(self, *args, node: str, npm: str, libraries: str, **kwargs):
        super().__init__(*args, **kwargs)
        self._read_only = {
            "/usr/local/bin/node": node,
            "/usr/local/lib/node_modules/npm": npm,
            "/libraries/node_modules": f"{libraries}/node_modules",
            "/libraries/package-lock.json": f"{libraries}/package-lock.json",
        }
        self._image_env = {"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"}
        self._workdir = "/"

    @staticmethod
    def type():
        return "bubblewrap"

    def _validate_definition(self):
        text = (self.environment_dir / "Dockerfile").read_text().replace("\\\n", "")
        self._steps = [line.split(" ", 1) for line in text.splitlines() if line and line[0] != "#"]
        if self._steps.pop(0) != ["FROM", BASE_IMAGE]:
            raise ValueError(f"This environment stands in for {BASE_IMAGE} only.")

    async def start(self, force_build):
        self._root = Path(tempfile.mkdtemp(prefix="container-"))
        self._root.chmod(0o755)
        for folder in ["etc", "stand-ins", "usr/local/bin", "usr/local/lib/node_modules", "libraries"]:
            self._on_host(folder).mkdir(parents=True)
        for path, text in FILES.items():
            self._on_host(path).write_text(text)
            self._on_host(path).chmod(0o755)
        for folder in ["bin", "sbin", "lib", "lib64"]:
            self._on_host(folder).symlink_to(f"usr/{folder}")
        await self._build(BASE_LAYER)
        for instruction, rest in self._steps:
            await self._follow(instruction, rest)

    async def _follow(self, instruction, rest):
        if instruction == "RUN":
            await self._build(rest)
        elif instruction == "COPY":
            *flags, source, target = shlex.split(rest)
            await self.upload_dir(self.environment_dir / source, target)
            for flag in flags:
                await self._build(f"chown -R {flag.removeprefix('--chown=')} {target}")
        elif instruction == "ENV":
            name, value = rest.split("=", 1)
            self._image_env[name] = Template(value).substitute(self._image_env)
        elif instruction == "WORKDIR":
            await self._build(f"mkdir -p {rest}")
            self._workdir = rest
        else:
            raise ValueError(f"This environment cannot follow {instruction}.")

    async def _build(self, command):
        env = {"PATH": f"/stand-ins:{self._image_env['PATH']}"}
        result = await self._run(["sh", "-ec", command], self._workdir, env, None, "root")
        if result.return_code != 0:
            raise RuntimeError(f"{command} failed: {result.stdout}{result.stderr}")

    async def stop(self, delete):
        shutil.rmtree(self._root)

    async def exec(self, command, cwd=None, env=None, timeout_sec=None, user=None):
        cwd = cwd or self.task_env_config.workdir or self._workdir
        user = self._resolve_user(user) or "root"
        return await self._run(["bash", "-c", command], cwd, self._merge_env(env) or {}, timeout_sec, user)

    async def _run(self, command, cwd, env, timeout_sec, user):
        flags = ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL"]
        for name in CAPABILITIES:
            flags += ["--cap-add", f"CAP_{name}"]
        flags += ["--bind", self._root, "/", "--proc", "/proc", "--dev", "/dev", "--ro-bind", "/usr", "/usr"]
        # These two hide what this machine has installed with npm or by hand.
        flags += ["--bind", self._on_host("usr/local"), "/usr/local"]
        for folder in NPM_FOLDERS:
            flags += ["--tmpfs", folder]
        for inside, outside in self._read_only.items():
            flags += ["--ro-bind", outside, inside]
        process = await asyncio.create_subprocess_exec(
            shutil.which("bwrap"),
            *flags,
            *["--chdir", cwd, "setpriv", "--reuid", user, "--regid", user, "--clear-groups"],
            *command,
            env={**self._image_env, "HOME": HOMES[user], **env},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )
        try:
            stdout, stderr = await asyncio.wait_for(process.communicate(), timeout_sec)
        finally:
            if process.returncode is None:
                process.kill()
        return ExecResult(stdout=stdout.decode(), stderr=stderr.decode(), return_code=process.returncode)

    def _on_host(self, path):
        return self._root / str(path).lstrip("/")

    async def upload_file(self, source_path, target_path):
        shutil.copy(source_path, self._on_host(target_path))

    async def upload_dir(self, source_dir, target_dir):
        shutil.copytree(source_dir, self._on_host(target_dir), symlinks=True, dirs_exist_ok=True)

    async def download_file(self, source_path, target_path):
        shutil.copy(self._on_host(source_path), target_path, follow_symlinks=False)

    async def download_dir(self, source_dir, target_dir):
        shutil.copytree(self._on_host(source_dir), target_dir, symlinks=True, dirs_exist_ok=True)
