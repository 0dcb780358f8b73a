"""Preloaded, this makes a template use only the Landlock rights that Linux 5.13 has."""

from knn_course.instructor.sandbox import kernel

kernel.landlock_abi = lambda: 1
