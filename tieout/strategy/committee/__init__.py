"""What the committee's page says of a run's moves: the short list, like and opposed moves, and what changed.

Only `chair` calls a model. May import evidence and the rest of the strategy desk.
"""
