"""Notation and structure in a text: figures, dates, sentences, passages, citations, stems and ranking.

May import only tieout.record and tieout.errors.
"""
