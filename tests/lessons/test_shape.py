"""What every lesson has to have."""

import re

from knn_course.exercises.catalogue import exercises_of


def markdown(lesson):
    return [cell for cell in lesson.cells if cell.cell_type == "markdown"]


def test_exercises_match_their_contracts_and_test_cells(lesson):
    assert len(lesson.exercises) >= 4
    assert set(lesson.exercises) == set(exercises_of(lesson.name))
    for name in lesson.exercises:
        assert lesson.graded[f"test_{name}"].source.splitlines() == [
            f'check("{name}", {name})',
            "### BEGIN HIDDEN TESTS",
            f'__import__("autograde_tests").score("{name}", {name})',
            "### END HIDDEN TESTS",
        ]
        assert any(f'hint("{name}")' in cell.source for cell in lesson.cells)


def test_practice_questions_explain_every_option(lesson):
    questions = [c for c in markdown(lesson) if "practice" in c.metadata.get("tags", ())]
    assert len(questions) >= 5
    for question in questions:
        explanations = re.findall(r"(?s)</summary>\s*(.*?)</details>", question.source)
        assert len(explanations) >= 3
        assert sum(text.startswith("Right") for text in explanations) == 1
        assert all(len(text) > 30 for text in explanations)


def test_written_answers_have_rubrics(lesson):
    assert 1 <= len(lesson.written) <= 2
    assert all("**Rubric**" in lesson.graded[name].source for name in lesson.written)


def test_the_lesson_is_framed(lesson):
    opening = lesson.cells[0].source
    assert all(part in opening for part in ("**You will learn", "**Time", "**You need"))
    prose = "\n".join(cell.source for cell in markdown(lesson))
    assert "## Experiments" in prose and "## Recap" in prose


def test_figures_have_alt_text_and_one_is_live(lesson):
    code = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "code")
    assert "plots.show(" in code and "plt.show(" not in code
    assert "widgets." in code
