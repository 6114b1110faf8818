"""Claims that no passage states, recomputed from figures that one does.

Start at `derive`, or at `written` for equations. It imports `matching`, `proofs` and what lies below those.
"""
