"""The real app on a loopback port of this process, for tests and benchmarks. Both desks use one model server."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from tieout.options import Options
from tieout.ui.access import Access
from tieout.ui.desks import Desks
from tieout.ui.server import serving

DASHBOARD = "http://127.0.0.1:4200/v2"
ANY_PORT = Access(port=0)


@contextmanager
def running_app(model_url: str, out: Path, access: Access = ANY_PORT, reader: str = "rules") -> Iterator[str]:
    options = Options(model="stand-in", api_base=model_url, reader=reader, retries=0, out=str(out))
    # A run may still be reporting its end to Prefect, and past the grace the app raises KeyboardInterrupt.
    patient = patch("tieout.ui.server._GRACE_SECONDS", 120)
    with patient, access.open() as door, serving(Desks.of(options, options, DASHBOARD), door):
        yield door.url
