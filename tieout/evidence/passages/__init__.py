"""A source split into passages, each with the headings and headers above it; and citations of them.

It imports `text`.
"""
