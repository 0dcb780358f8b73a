"""Everything an instructor runs: building, handing out and grading. Students never get it."""
