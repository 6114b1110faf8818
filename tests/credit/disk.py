"""A disk that fills after so many writes."""

import math

from tieout.errors import StorageError
from tieout.store import Folder


class Disk:
    def __init__(self, monkeypatch):
        self.room, write = math.inf, Folder.write

        def write_if_room(folder, key, data):
            if self.room <= 0:
                raise StorageError(f"{key} cannot be written: No space left on device.")
            self.room -= 1
            write(folder, key, data)

        monkeypatch.setattr(Folder, "write", write_if_room)
