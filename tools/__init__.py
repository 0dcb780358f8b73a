"""What the Makefile runs, and the synthetic class that tests and benchmarks share."""
