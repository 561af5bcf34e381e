"""Every signal that Hearth ranks by, and how much it counts. Zero switches one off."""

import msgspec


class Weights(msgspec.Struct, frozen=True):
    """Scores are on the scale of a cosine."""

    meaning: float = 1.0  # meaning.py: likeness of sentence vectors to the pages read
    terms: float = 1.0  # wording.py: the UIH's terms, shared with the pages read
    clusters: float = 1.0  # wording.py: those terms' kin in the UIH's clusters
    site_heat: float = 0.1  # site_heat.py: the graph of searches, referrers, links and ratings
    choices: float = 0.1  # choices.py: what was chosen for this very query
    diffusion: float = 0.8  # affinity.py: the conductivity between similar results
    engine: float = 0.02  # fusion.py: the price of the logarithm of the engine's rank
