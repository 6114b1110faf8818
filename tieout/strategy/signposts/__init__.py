"""What must stay true for a move, or for the user's own thesis, and each day's test of it.

May import briefs, evidence, models and the store.
"""
