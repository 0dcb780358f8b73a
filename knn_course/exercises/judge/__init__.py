"""The one judge behind `check` and grading: call an answer, compare, and say what went wrong."""
