from samme_math.proof.reading import take_in


def read(texts, beside=()):
    """A claim and its hypotheses as they are written, with nothing added."""
    found = take_in(texts[:1], texts[1:], beside)
    return [*found.lines, *found.given]
