"""Seeds for dice that can be rolled again."""

import secrets

from fracas.engine.numbers import whole_number

MAX_SEED = 2**63 - 1
_FRESH_SEEDS = 1_000_000_000


def checked_seed(seed: int | None) -> int:
    """The user's seed, or a fresh one short enough to type."""
    if seed is None:
        return secrets.randbelow(_FRESH_SEEDS)
    return whole_number(seed, "the seed", 0, MAX_SEED)
