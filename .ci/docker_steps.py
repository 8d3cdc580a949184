"""Carry out the Dockerfile's steps in an empty folder that stands for the image, with no Docker engine.

Usage: docker_steps.py FOLDER. It then runs the demo, the bot and its health check as the image's user.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from string import Template

CONTEXT = Path(__file__).resolve().parents[1]
IMAGE_PATHS = re.compile(r"(?<![\w.])/(?:app|data)\b")
OWNERS = re.compile(r" -[og] \d+")
UNHEALTHY = 1
HEALTH_TRIES = 60  # each takes about half a second


def instructions() -> Iterator[tuple[str, str]]:
    for line in (CONTEXT / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line.strip() and not line.startswith("#"):
            word, _, rest = line.partition(" ")
            yield word, rest.strip()


def copy_context(to: Path) -> None:
    """Copy what .dockerignore lets in: it shuts out everything, then names the exceptions."""
    to.mkdir()
    for line in (CONTEXT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            source = CONTEXT / line[1:]
            (shutil.copytree if source.is_dir() else shutil.copy)(source, to / source.name)


def python_for_anyone() -> str | None:
    """An interpreter that another user may run, as one under root's home is not."""
    for each in (Path(sys.executable).resolve(), Path("/usr/bin/python3")):
        if each.exists() and all(folder.stat().st_mode & 1 for folder in each.parents):
            check = "import ensurepip, sys; sys.exit(sys.version_info < (3, 11))"
            if subprocess.run([each, "-c", check], capture_output=True).returncode == 0:
                return str(each)
    return None


class Image:
    def __init__(self, root: Path) -> None:
        self.root = self.folder = root
        self.env = dict(os.environ)
        self.user: int | None = None
        self.commands: dict[str, list[str]] = {}
        self.open_python = python_for_anyone() if os.geteuid() == 0 else None

    def step(self, word: str, rest: str) -> None:
        print(word, " ".join(rest.split()), flush=True)
        rest = IMAGE_PATHS.sub(lambda path: f"{self.root}{path[0]}", rest)
        match word:
            case "FROM":
                (self.root / "bin").mkdir(parents=True)
                (self.root / "bin/python").symlink_to(self.open_python or Path(sys.executable).resolve())
                self.env["PATH"] = f"{self.root}/bin:{self.env['PATH']}"
            case "ENV" | "ARG":
                pairs = (each.partition("=") for each in shlex.split(rest))
                self.env |= {name: Template(value).substitute(self.env) for name, _, value in pairs}
            case "WORKDIR" | "VOLUME":
                Path(rest).mkdir(exist_ok=True)
                self.folder = Path(rest) if word == "WORKDIR" else self.folder
            case "COPY" if rest.startswith(". "):
                copy_context(self.folder / rest[2:])
            case "RUN":
                script = rest if self.open_python else OWNERS.sub("", rest)
                require(self.run(["sh", "-c", script], output=None) == 0, "That step failed")
            case "USER":
                self.user = int(rest.partition(":")[0])
                self.env["HOME"] = "/"
            case "HEALTHCHECK" | "ENTRYPOINT" | "CMD":
                self.commands[word] = json.loads(rest[rest.index("[") :])
            case _:
                sys.exit(f"{Path(__file__).name} cannot carry out: {word} {rest}")

    def start(self, command: list[str], output: int | None = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
        user = self.user if self.open_python else None
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.env,
            user=user,
            group=user,
            extra_groups=[] if user else None,
            stdin=subprocess.PIPE,  # held open, as by `docker run --interactive`
            stdout=output,
        )

    def run(self, command: list[str], output: int | None = subprocess.DEVNULL) -> int:
        with self.start(command, output) as process:
            return process.wait()


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(otherwise)


def main() -> None:
    image = Image(Path(sys.argv[1]).resolve())
    for word, rest in instructions():
        image.step(word, rest)
    require(bool(image.user), "The image would run as root")
    entry, health = image.commands["ENTRYPOINT"], image.commands["HEALTHCHECK"]
    require(image.run([*entry, "demo", "--speed", "0"]) == 0, "The demo failed")
    with image.start([*entry, *image.commands["CMD"]]) as bot:
        healthy = any(image.run(health) == 0 for _ in range(HEALTH_TRIES))
        bot.terminate()
        require(bot.wait(30) == 0, "The bot did not stop cleanly")
    require(healthy, "The running bot never passed the health check")
    require(image.run(health) == UNHEALTHY, "The health check should fail once the bot has stopped")
    who = f"user {image.user}" if image.open_python else "the present user, who cannot become another here"
    print(f"The demo, the bot and its health check ran as {who}")


if __name__ == "__main__":
    main()
