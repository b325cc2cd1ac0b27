"""Polynomials packed into big integers, one coefficient to a slot, so that one `*` multiplies two of them."""

from collections.abc import Iterable

from counterpool.chances.work import Work

AT_ONCE_BITS = 120_000


def slot_bits(largest: int) -> int:
    """A slot wide enough for any coefficient up to `largest`, in whole bytes."""
    return (largest.bit_length() + 7) // 8 * 8


def product(one: int, other: int) -> Work[int]:
    """Multiply two big integers, pausing on the way.

    It takes the steps that Python would itself, by Karatsuba's method.
    """
    short, long = sorted([one, other])
    if short.bit_length() * long.bit_length() < AT_ONCE_BITS**2:
        return one * other
    half = long.bit_length() // 2
    (long_high, long_low), (short_high, short_low) = ((part >> half, part & (1 << half) - 1) for part in (long, short))
    low = yield from product(long_low, short_low)
    yield None
    if not short_high:
        return low + ((yield from product(long_high, short)) << half)
    high = yield from product(long_high, short_high)
    yield None
    middle = (yield from product(long_high + long_low, short_high + short_low)) - high - low
    return low + (middle << half) + (high << 2 * half)


def pack(coefficients: Iterable[int], slot: int) -> int:
    return int.from_bytes(b"".join(value.to_bytes(slot // 8, "little") for value in coefficients), "little")


def unpack(packed: int, slot: int, count: int) -> list[int]:
    width = slot // 8
    data = packed.to_bytes(width * count, "little")
    return [int.from_bytes(data[start : start + width], "little") for start in range(0, len(data), width)]


def product_work(bits: float, other_bits: float) -> float:
    """The work of multiplying two numbers of these lengths, by Karatsuba's method."""
    short, long = sorted([max(30, bits), max(30, other_bits)])
    return float(long / short * (short / 30) ** 1.585 / 100)
