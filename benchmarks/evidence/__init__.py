"""How often the tie-out is wrong, on either side, beside two baselines; and what it costs.

Run `python -m benchmarks.evidence [worded|claims|seeded|findver|speed]`. It needs the corpus in ../shared/corpus.
"""
