"""A disk that fills up: a small real one where we may mount it, and else the kernel's limit on a file's size."""

import resource
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from benchmarks.faults.command import Command


class Disk:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._ballast = folder / "ballast"
        folder.mkdir()
        self.real = _succeeds("mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", str(folder))

    def fill(self, room: int, commands: Sequence[Command]) -> None:
        """`room` bytes are left: in all on a real disk, and else for each file."""
        if self.real:
            with suppress(OSError):
                self._ballast.write_bytes(bytes(max(0, shutil.disk_usage(self._folder).free - room)))
        else:
            _limit_files(commands, room // 16)

    def free(self, commands: Sequence[Command]) -> None:
        self._ballast.unlink(missing_ok=True)
        _limit_files(commands, resource.getrlimit(resource.RLIMIT_FSIZE)[0])

    def close(self) -> None:
        if self.real:
            subprocess.run(["umount", "--lazy", self._folder], check=True)


def _limit_files(commands: Sequence[Command], size: int) -> None:
    for command in commands:
        if command.running:
            with suppress(ProcessLookupError):
                hard = resource.getrlimit(resource.RLIMIT_FSIZE)[1]
                resource.prlimit(command.pid, resource.RLIMIT_FSIZE, (size, hard))


def _succeeds(*command: str) -> bool:
    return bool(shutil.which(command[0])) and not subprocess.run(command, capture_output=True).returncode
