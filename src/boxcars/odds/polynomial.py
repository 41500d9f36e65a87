"""Polynomials with whole-number weights, as lists from the lowest power up.

Adding two rolls multiplies their polynomials. Every division here is exact.
"""


def uniform_power(count: int, sides: int) -> list[int]:
    """The ways to roll each total of `count` plain dice, from the lowest total up."""
    if count == 1 or sides == 1:
        return [1] * (count * (sides - 1) + 1)
    size = count * (sides - 1) + 1
    half = (size + 1) // 2
    ways = [0] * sides + [1]
    last = 1
    near, far = 1 - sides - count * sides, count * sides - count + sides
    for k in range(half - 1):
        last = ((k + count) * last + (k + near) * ways[k + 1] + (far - k) * ways[k]) // (k + 1)
        ways.append(last)
    del ways[:sides]
    ways += ways[: size - half][::-1]
    return ways


def power(base: list[int], count: int) -> list[int]:
    """`base` to the power `count`, by Miller's recurrence. Its first weight must not be 0."""
    first = base[0]
    terms = [(i, weight) for i, weight in enumerate(base) if i and weight]
    ways = [first**count]
    for k in range(1, count * (len(base) - 1) + 1):
        total = sum(((count + 1) * i - k) * weight * ways[k - i] for i, weight in terms if i <= k)
        ways.append(total // (k * first))
    return ways
