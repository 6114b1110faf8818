"""A check's result for people: as HTML or Markdown for any page (`checked`), one whole page, or a terminal's messages.

Imports `tieout.evidence`. Text from a document stays text in all of them.
"""
