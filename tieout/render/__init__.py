"""A check's result for people: as a compiler's messages (`terminal`), or as one web page (`page`).

Imports `tieout.evidence`. Text from a document stays text in both.
"""
