"""Fill the files in `templates/`. In those that end in .html, every value is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_templates = Environment(
    loader=PackageLoader("knn_course.instructor"),
    autoescape=select_autoescape(["html"]),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["repr"] = repr
_templates.filters["points"] = lambda points: "–" if points is None else f"{round(points, 2):g}"


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)
