"""Polynomials with whole-number weights, as lists from the lowest power up.

Adding two rolls multiplies their polynomials. No weight is negative, and every division is exact.
"""

from itertools import accumulate, repeat, starmap
from operator import add, mul, sub

from boxcars.odds import costs, gmp


def uniform_power(count: int, sides: int) -> list[int]:
    """The ways to roll each total of `count` plain dice, from the lowest total up."""
    size = count * (sides - 1) + 1
    if count == 1 or sides == 1:
        return [1] * size
    half = (size + 1) // 2
    ways = [0] * sides + [1]
    last, older = 1, 0
    rise, near, far = count, 1 - sides - count * sides, count * sides - count + sides
    # The loop reads the list `sides` places behind where it appends.
    behind = iter(ways)
    next(behind)
    for k, old in zip(range(1, half), behind, strict=False):
        last = (rise * last + near * old + far * older) // k
        ways.append(last)
        older = old
        rise += 1
        near += 1
        far -= 1
    del ways[:sides]
    ways += ways[: size - half][::-1]
    return ways


def sliding_sum(ways: list[int], width: int) -> list[int]:
    """The product with `width` weights of 1: the effect of one more plain die."""
    sums = list(accumulate(ways))
    sums += [sums[-1]] * (width - 1)
    sums[width:] = map(sub, sums[width:], sums)
    return sums


def scaled(ways: list[int], factor: int) -> list[int]:
    return ways if factor == 1 else list(map(mul, ways, repeat(factor)))


def add_into(target: list[int], start: int, step: int, ways: list[int]) -> None:
    """Add `ways` to every `step`th weight of `target`, from `start` on."""
    places = slice(start, start + step * (len(ways) - 1) + 1, step)
    target[places] = map(add, target[places], ways)


def is_flat(ways: list[int]) -> bool:
    return ways[0] == ways[-1] and ways.count(ways[0]) == len(ways)


def multiply(long: list[int], short: list[int]) -> list[int]:
    if len(long) < len(short):
        long, short = short, long
    if len(short) == 1:
        return scaled(long, short[0])
    for flat, other in ((short, long), (long, short)):
        if is_flat(flat):
            return scaled(sliding_sum(other, len(flat)), flat[0])
    size = len(long) + len(short) - 1
    long_bits, short_bits = sum(long).bit_length(), sum(short).bit_length()
    methods = costs.multiplying(len(long), long_bits, len(short), short_bits, gmp.is_loaded())
    if min(methods) == methods[0]:
        ways = [0] * size
        for start, weight in enumerate(short):
            if weight:
                add_into(ways, start, 1, scaled(long, weight))
        return ways
    if min(methods) == methods[1]:
        return _packed_product(long, short, (long_bits + short_bits) // 8 + 1)
    return _gmp_product(long, short, long_bits + short_bits)


def pack(ways: list[int], width: int) -> int:
    """Kronecker substitution: the weights side by side in one number, `width` bytes each."""
    return int.from_bytes(b"".join([way.to_bytes(width, "little") for way in ways]), "little")


def unpack(packed: int, width: int, size: int) -> list[int]:
    import struct

    pieces = struct.iter_unpack(f"{width}s", packed.to_bytes(width * size))
    return list(starmap(int.from_bytes, pieces))[::-1]


def _packed_product(left: list[int], right: list[int], width: int) -> list[int]:
    """At x and at -x, with the weights overlapping by half: two half-size products cost less."""
    half = 4 * width
    (a, b), (c, d) = (
        (pack(ways[::2], width), pack(ways[1::2], width) << half) for ways in (left, right)
    )
    plus, minus = (a + b) * (c + d), (a - b) * (c - d)
    ways = [0] * (len(left) + len(right) - 1)
    ways[::2] = unpack(plus + minus >> 1, width, (len(ways) + 1) // 2)
    ways[1::2] = unpack(plus - minus >> half + 1, width, len(ways) // 2)
    return ways


def _gmp_product(left: list[int], right: list[int], bits: int) -> list[int]:
    gmpy2 = gmp.library()
    ways = list(map(int, gmpy2.unpack(gmpy2.pack(left, bits) * gmpy2.pack(right, bits), bits)))
    return ways + [0] * (len(left) + len(right) - 1 - len(ways))
