"""Formulas, numbers and pages as text, Markdown and LaTeX. Printing never simplifies, and prose stays text."""

from .alphabet import GREEK, key
from .decimals import texts, value_text
from .escaping import escape_latex, escape_markdown
from .latex import to_latex
from .text import to_text
