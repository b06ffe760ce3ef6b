"""The Greek letters, by the names that symbols carry."""

_NAMES = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega
"""
_VARIANTS = {"ϵ": "epsilon", "ɛ": "epsilon", "ϑ": "theta", "µ": "mu", "ϱ": "rho", "ϕ": "phi", "∆": "Delta"}

GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _NAMES.split(), strict=True)) | _VARIANTS
