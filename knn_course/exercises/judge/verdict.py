"""What `check`, `hint` and `progress` show, as text and as a panel."""

import re
from dataclasses import dataclass, field
from html import escape
from textwrap import indent
from typing import Literal

Status = Literal["passed", "failed", "not attempted"]

# Tints are translucent and text keeps the page's colour, so panels suit light and dark themes.
_TINTS = {
    "passed": "0,158,115",
    "failed": "213,94,0",
    "not attempted": "128,128,128",
    "hint": "60,140,210",
}
_ICONS = {"passed": "✓", "failed": "✗", "not attempted": "○"}


def with_code(text: str) -> str:
    """Text as HTML, with `backticks` as code."""
    style = "background:rgba(128,128,128,.18);color:inherit;padding:0 .25em"
    return re.sub(r"`([^`]+)`", rf'<code style="{style}">\1</code>', escape(text))


def _panel(tone: str, title: str, body: str) -> str:
    return (
        f'<div role="status" style="border-left:5px solid rgb({_TINTS[tone]});max-width:60em;'
        f'background:rgba({_TINTS[tone]},.12);padding:.6em 1em;line-height:1.5;text-align:left">'
        f"<strong>{escape(title)}</strong>{body}</div>"
    )


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. `named` is true when `reason` names the mistake itself."""

    exercise: str
    status: Status
    reason: str
    named: bool = False
    details: dict[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def title(self) -> str:
        words = "not right yet" if self.status == "failed" else self.status
        return f"{_ICONS[self.status]} {self.exercise}: {words}"

    @property
    def message(self) -> str:
        details = [f"{label}:\n{indent(text, '    ')}" for label, text in self.details.items()]
        return "\n".join([self.title, self.reason, *details])

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        details = "".join(
            f'<div style="margin-top:.5em;font-size:.9em">{escape(label)}</div>'
            '<pre style="margin:0;padding:.3em .6em;background:rgba(128,128,128,.12);'
            f'color:inherit;white-space:pre-wrap">{escape(text)}</pre>'
            for label, text in self.details.items()
        )
        return _panel(self.status, self.title, f"<div>{with_code(self.reason)}</div>{details}")


@dataclass(frozen=True, repr=False)
class Note:
    """A panel that carries no verdict."""

    title: str
    lines: list[str]
    tone: str = "hint"

    @property
    def message(self) -> str:
        return "\n".join([self.title, *self.lines])

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        body = "".join(f"<div>{with_code(line)}</div>" for line in self.lines)
        return _panel(self.tone, self.title, body)
