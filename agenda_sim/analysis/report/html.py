"""Tables as HTML, for a notebook and for the report's page. Users' text is escaped."""

from collections.abc import Iterable
from typing import Any

import jinja2

from ..text_table import TextTable

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__, ""), autoescape=True)


def tables_html(heading: str, parts: Iterable[str | TextTable]) -> str:
    """A heading, and then sentences and tables."""
    return render("tables.html", heading=heading, parts=parts)


def render(template: str, **values: Any) -> str:
    """The template of that name, filled in."""
    return _TEMPLATES.get_template(template).render(values)
