"""This course's settings, for `knn-course`, `nbgrader` and Formgrader alike."""

from knn_course.instructor.nbgrader_hooks import configure

c = get_config()  # noqa: F821
configure(c, __file__)

c.CourseDirectory.course_id = "knn"

# The git address that notebooks/ install the package from, and that their Colab badges open.
# Run `knn-course build` after changing it. A public copy of this folder publishes its solutions:
# to give students a repository of their own, use `knn-course handout DIR --url URL`.
c.KnnCourse.repository_url = ""

# The zone of the dates below, and of the times in an LMS download.
c.KnnCourse.timezone = "UTC"

# For instance {"02_penguins": "2027-03-01 17:00"}. A date alone means the end of that day.
c.KnnCourse.due_dates = {}

# The share of a lesson's points that each started day of lateness costs, such as 0.1.
c.KnnCourse.late_penalty_per_day = 0

# A new date or a number of days, by student id: {"02_penguins": {"1001": "2027-03-05", "1002": 2}}.
c.KnnCourse.extensions = {}

# Where the system cannot confine students' code, True grades anyway, with your files in its reach.
c.KnnCourse.allow_unconfined = False

# For nbgrader's exchange: a folder that you and your students can all write to.
# c.Exchange.root = "/srv/nbgrader/exchange"
