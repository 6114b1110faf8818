"""F1 from the SEC's facts and filings, F2 from feeds and notes: in code, with no model call.

May import `tieout.evidence`, `tieout.documents` and the store. Imports no Prefect.
"""

from tieout.briefs.preflight import preflight
from tieout.briefs.probes import Probe, probe_sources
from tieout.briefs.records import HOSTED_ROOM, SHORT_ROOM, BriefRequest, Briefs, FilingText
from tieout.briefs.supplied import read_supplied

__all__ = [
    "HOSTED_ROOM",
    "SHORT_ROOM",
    "BriefRequest",
    "Briefs",
    "FilingText",
    "Probe",
    "preflight",
    "probe_sources",
    "read_supplied",
]
