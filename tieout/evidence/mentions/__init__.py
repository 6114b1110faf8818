"""What the words around a figure say of it: what it measures, when, and which way it moved.

Sources and claims are read by the same rules. It imports `text` and `passages`.
"""
