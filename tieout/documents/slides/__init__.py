"""PowerPoint: each slide as a page, with its text, tables and charts' data in reading order.

Imports the rest of `tieout.documents`, and python-pptx.
"""

from tieout.documents.slides.presentation import read

__all__ = ["read"]
