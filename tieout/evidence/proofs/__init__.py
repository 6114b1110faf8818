"""Proofs: how a figure follows from the sources, as data that code verifies with no model.

Start at `verify`. It uses `quoted` (the number in a quote), `formula` (arithmetic with units) and `rounding`.
"""
