"""Slips in the 2009 text, each put to the checker as it is printed. None of them harms the paper's conclusions."""

from dataclasses import dataclass

from samme_math.proof import Verdict, check
from samme_math.proof.display.pages import Block, Exportable, Heading, Paragraph


@dataclass(frozen=True, repr=False)
class Slip(Exportable):
    """A claim as printed, which is refuted, and as it was meant, which is proved."""

    title: str
    printed: tuple[str, ...]  # a claim, then its hypotheses
    remedy: str
    meant: tuple[str, ...]

    def verdict(self) -> Verdict:
        return check(self.printed[0], self.printed[1:])

    def corrected(self) -> Verdict:
        return check(self.meant[0], self.meant[1:])

    def blocks(self) -> list[Block]:
        return [Heading(self.title), *self.verdict().blocks(), Paragraph("", [self.remedy]), *self.corrected().blocks()]


_FIRST_IS_LIKELIER = "0 < P2 < P1 and P1 + P2 = 1"
_STATIONARY = ("K is an integer", "K >= 2", "0 < p < 1", "lambda > 0", "-p*exp(-f/(K - 1)) = -lambda")

slips = (
    Slip(
        "(16) to (18) and (20) print φ(−yᵀf/K) with φ(t) = e^(−t): its minimiser favours the less likely class",
        ("f > 0", _FIRST_IS_LIKELIER, "diff(P1*exp(f) + P2*exp(-f), f) = 0"),
        "The appendix has φ(+yᵀf/K), which is right.",
        ("f > 0", _FIRST_IS_LIKELIER, "diff(P1*exp(-f) + P2*exp(f), f) = 0"),
    ),
    Slip(
        "The proof of Theorem 1 ends with f = ψ(−λ/p), where ψ inverts φ′; for φ(t) = e^(−t) that is −log(λ/p)",
        ("f = -log(lambda/p)", *_STATIONARY),
        "A factor K − 1 is missing.",
        ("f = -(K - 1)*log(lambda/p)", *_STATIONARY),
    ),
    Slip(
        "That proof uses ψ(−λ/p) < 0 at λ = −φ′(0); for the logit loss that is log(2p − 1) < 0",
        ("log(2*p - 1) < 0", "0 < p < 1"),
        "It has a value only for p > ½. The theorem survives: the proof of fisher-consistency never inverts φ′.",
        ("log(2*p - 1) < 0", "1/2 < p < 1"),
    ),
)
