from benchmarks.committee import stability

print(stability.table())
