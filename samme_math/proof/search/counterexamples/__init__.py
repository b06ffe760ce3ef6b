"""Search for points at which a claim fails. The kernel evaluates the claim again at whatever is found."""
