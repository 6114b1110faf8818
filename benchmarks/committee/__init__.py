"""The committee: how steady the moves are from day to day.

python -m benchmarks.committee
"""
