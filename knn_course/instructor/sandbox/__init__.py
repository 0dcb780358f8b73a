"""Runs untrusted code in a confined child process. docs/confinement.md says what is stopped."""

from knn_course.instructor.sandbox.box import Sandbox
from knn_course.instructor.sandbox.kernel import why_unconfinable
from knn_course.instructor.sandbox.settings import Limits, SandboxError
from knn_course.instructor.sandbox.watch import Run

__all__ = ["Limits", "Run", "Sandbox", "SandboxError", "why_unconfinable"]
