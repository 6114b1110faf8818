"""One verdict for each figure of a text, with its reason. Start at `judge`.

It imports the rest of the tie-out, except `quotes` and `sources`.
"""
