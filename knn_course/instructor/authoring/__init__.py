"""From `solutions/` and `autograde_tests/` to student notebooks, recordings and handouts."""
