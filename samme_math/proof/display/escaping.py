"""Keeps a user's prose and names as text, in Markdown and in LaTeX."""

import re
import unicodedata

from .alphabet import GREEK

_SIGNS = """
    ≤ le ≥ ge ≠ ne ≈ approx ≡ equiv ∝ propto ∼ sim ≪ ll ≫ gg ± pm ∓ mp · cdot ⋅ cdot × times ÷ div ∘ circ √ surd
    ∞ infty ∑ sum ∏ prod ∫ int ∂ partial ∇ nabla ∈ in ∉ notin ⊂ subset ⊆ subseteq ∪ cup ∩ cap ∅ emptyset ∀ forall
    ∃ exists ¬ neg ∧ wedge ∨ vee → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇐ Leftarrow ⇔ Leftrightarrow
    ⟹ Longrightarrow ⟺ Longleftrightarrow ↦ mapsto ‖ Vert ⊤ top ⊥ perp ℓ ell … ldots ✓ checkmark ∎ blacksquare
    ⩽ le ⩾ ge ⟨ langle ⟩ rangle ℝ mathbb{R} ℤ mathbb{Z} ℕ mathbb{N} ℚ mathbb{Q} ∗ ast • bullet
""".split()  # noqa: SIM905
_MATH = {sign: "\\" + command for sign, command in zip(_SIGNS[::2], _SIGNS[1::2], strict=True)}
_MATH |= {letter: "\\" + name.replace("epsilon", "varepsilon") for letter, name in GREEK.items()}
_MATH |= {"−": "-", "′": "{}'", "″": "{}''", "°": r"{}^{\circ}", "<": "<", ">": ">", "|": r"\vert", "\\": r"\backslash"}
_TEXT = {character: "\\" + character for character in "#$%&_{}"} | {
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "\\": r"\textbackslash{}",
    "[": "{[}",
    "]": "{]}",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "æ": r"\ae{}",
    "ł": r"\l{}",
    "§": r"\S{}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def escape_markdown(text: str) -> str:
    """The text on one line, with nothing left that Markdown, HTML or MathJax would act on."""
    text = re.sub(r"[\\`*_\[\]|$#~]", r"\\\g<0>", one_line(text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+=:%]))", r"\1\\", text)


def escape_latex(text: str) -> str:
    """The text for LaTeX's text mode, in ASCII. A character that pdflatex lacks shows as its code point."""
    return "".join(map(_in_text, unicodedata.normalize("NFC", one_line(text))))


def escape_math(text: str) -> str:
    """The text for math mode, in commands that both pdflatex and MathJax have."""
    special = {character: _TEXT[character] for character in "#%&_{}"}
    special |= {" ": r"\,", "^": r"{\wedge}", "~": r"{\sim}", "$": r"{\$}", "`": "{}'", "'": "{}'", '"': "{}''"}
    return "".join(special.get(c) or (c if c.isascii() and c.isalnum() else f"{{{_in_math(c)}}}") for c in text)


def one_line(text: str) -> str:
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _in_text(character: str) -> str:
    if character in _TEXT:
        return _TEXT[character]
    if character.isascii() and character not in _MATH:
        return character
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    return rf"\ensuremath{{{_in_math(character)}}}"


def _in_math(character: str) -> str:
    if character in _MATH:
        return _MATH[character]
    if character.isascii() and character.isprintable():
        return character
    kind, plain = unicodedata.decomposition(character).partition(" ")[0], unicodedata.normalize("NFKC", character)
    if kind in ("<super>", "<sub>"):
        return f"{{}}{'^' if kind == '<super>' else '_'}{{{escape_math(plain)}}}"
    if kind == "<fraction>":
        return r"\tfrac{%s}{%s}" % tuple(plain.split("⁄"))  # noqa: UP031
    return escape_math(plain) if kind == "<font>" else rf"\langle\mathrm{{U{{+}}{ord(character):04X}}}\rangle"
