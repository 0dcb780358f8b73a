"""Quick ways to narrow a search to a few candidates, each with a proof that it misses none.

proposals.py    what a fast path must promise
tree.py         few dimensions: a k-d tree
estimates.py    many dimensions: cheap distances with a known margin of error
sieve.py        from those estimates to candidates
duplicates.py   setting aside surplus copies of a row
shortcuts.py    which of these to try
"""
