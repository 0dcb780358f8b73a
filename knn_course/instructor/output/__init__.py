"""What people read after grading: feedback pages, the table of grades, the report, the summary."""
