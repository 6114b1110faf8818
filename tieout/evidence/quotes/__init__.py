"""One verdict for each quote of a text: `check` finds them, and `lookup` searches a source for their words.

It imports `mentions` and what lies below that.
"""
