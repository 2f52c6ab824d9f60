"""For every p, ``ceil(p log2 3)`` shattered LASSO instances: a binary counter of triangle waves."""

from fractions import Fraction

from exactpath.arithmetic.rationals import ZERO
from exactpath.arithmetic.reading import whole_number
from exactpath.errors import LimitError
from exactpath.learning.networks import Network, realise
from exactpath.learning.shattered import Shattering

MAX_FEATURES = 10


def family_size(p: int) -> int:
    """Return ``ceil(p log2 3)``, the number of instances in the family."""
    return int(3**p).bit_length()


def _wave(p: int, frequency: Fraction, time: Fraction, gain: Fraction) -> Network:
    """Return the network with the output ``time x_0 + gain z(frequency x_0)``.

    z is the odd triangle wave of period 4 and height 1, for arguments up to ``3^p``.
    """
    units = [[frequency / 3 ** (p - 1)], *([*[ZERO] * j, Fraction(3)] for j in range(1, p))]
    return Network(units, [[time, *[ZERO] * (p - 1), gain]])


def shattered_family(n_features: int) -> Shattering:
    """Build ``ceil(p log2 3)`` LASSO instances with p features, and check that they are shattered.

    Each has p training rows and one validation row. The construction works for every p; the
    exact check visits ``2^N`` penalties, so it stops at 10 features.

    >>> shattered_family(4)
    Shattering(shattered=True, n_instances=7, n_reached=128, n_missed=0)
    """
    p = whole_number(n_features, "n_features", most=MAX_FEATURES)
    slow, one = family_size(p) - 2, Fraction(1)
    delta = Fraction(1, 8 << slow)
    # Near the time 2k, the slow waves' signs spell k - 1. The fastest wave passes zero there,
    # and its sign and its size supply two more bits.
    networks = [_wave(p, (1 - 4 * delta) / 2**i, one, one) for i in range(slow)]
    networks += [_wave(p, one, one, one), _wave(p, one, ZERO, 1 / (2 * delta))]
    times = [2 * k * (1 + j * delta) for k in range(1, 2**slow + 1) for j in (-3, -1, 1, 3)]
    result = realise(networks, [10**k for k in range(p, 2 * p + 3)], [1 / t for t in times])
    if not result.shattered:
        raise LimitError(f"no scale that was tried separates the {p} features enough")
    return result
