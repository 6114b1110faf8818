"""The real command under faults: what is lost, mixed, misreported, left running or paid for twice. Linux only.

python -m benchmarks.faults [--runs N] [--seed S] [--case NUMBER ...]
"""
