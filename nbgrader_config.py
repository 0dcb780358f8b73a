"""This course's settings, for `knn-course`, `nbgrader` and Formgrader alike."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "knn"
