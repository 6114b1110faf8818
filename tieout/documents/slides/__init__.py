"""PowerPoint: each slide as a page, with its text, tables and charts' data in reading order.

Imports the rest of `tieout.documents`, and python-pptx.
"""
