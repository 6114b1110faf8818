"""Claims that no passage states, recomputed from figures that one does. Start at `derive`.

It imports `matching` and what lies below that.
"""
