"""nbgrader's gradebook: assignments, marks, deadlines, and the results read back from it."""
