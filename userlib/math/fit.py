#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Prints polynomials.h. It needs the package python3-mpmath, so the build does not run it.

Each polynomial interpolates its function at Chebyshev's nodes, and has the fewest terms that bring
its largest error under 2^-bits.
"""
import functools
import struct
from mpmath import (asin, atan, chebyfit, cos, erf, erfc, erfinv, exp, expm1, log, loggamma, mp,
                    mpf, pi, sin, sqrt, tanh, atanh)

mp.prec = 256
QUARTER = (pi / 4 * 1.02) ** 2
LOG_RANGE = (3 - 2 * sqrt(2)) ** 2 * 1.001


def of_square(function):
    return lambda z: function(sqrt(z))


def erfcx(x):
    return erfc(x) * exp(x * x)


def erf_root_ratio(u):
    s = abs(2 / u - 2)
    return erfinv(sqrt(-expm1(-s * s))) / s if s < 6 else tail_root(s) / s


def tail_root(s):
    return mp.findroot(lambda r: log(erfc(r) * (2 - erfc(r))) + s * s, s)


# name, type, bits, interval, what it stands for, function
POLYNOMIALS = [
    ("exp", "double", 55, (-0.347, 0.347), "(exp(x) - 1 - x) / x^2",
     lambda x: (expm1(x) - x) / x**2),
    ("exp2_short", "double", 31, (-0.5, 0.5), "(2^x - 1) / x", lambda x: expm1(x * log(2)) / x),
    ("log", "double", 51, (0, LOG_RANGE), "(2 atanh(s) - 2 s) / s^3, of s^2",
     of_square(lambda s: 2 * (atanh(s) - s) / s**3)),
    ("log_long", "double", 55, (0, LOG_RANGE), "(2 atanh(s) - 2 s - 2 s^3 / 3) / s^5, of s^2",
     of_square(lambda s: 2 * (atanh(s) - s - s**3 / 3) / s**5)),
    ("log2_short", "double", 35, (0, LOG_RANGE), "2 atanh(s) / (s log(2)), of s^2",
     of_square(lambda s: 2 * atanh(s) / s / log(2))),
    ("tanh_float", "float", 24, (0, 0.625**2), "(tanh(x) - x) / x^3, of x^2",
     of_square(lambda x: (tanh(x) - x) / x**3)),
    ("sin", "double", 55, (0, QUARTER), "(sin(x) - x) / x^3, of x^2",
     of_square(lambda x: (sin(x) - x) / x**3)),
    ("cos", "double", 55, (0, QUARTER), "(cos(x) - 1 + x^2 / 2) / x^4, of x^2",
     of_square(lambda x: (cos(x) - 1 + x * x / 2) / x**4)),
    ("sin_float", "float", 25, (0, QUARTER), "(sin(x) - x) / x^3, of x^2",
     of_square(lambda x: (sin(x) - x) / x**3)),
    ("cos_float", "float", 25, (0, QUARTER), "(cos(x) - 1) / x^2, of x^2",
     of_square(lambda x: (cos(x) - 1) / x**2)),
    ("asin", "double", 54, (0, 0.25), "(asin(x) - x) / x^3, of x^2",
     of_square(lambda x: (asin(x) - x) / x**3)),
    ("atan", "double", 56, (0, 1), "(atan(x) - x) / x^3, of x^2",
     of_square(lambda x: (atan(x) - x) / x**3)),
    ("atan_short", "double", 27, (0, 1), "atan(x) / x, of x^2", of_square(lambda x: atan(x) / x)),
    ("erf", "double", 56, (0, 1), "erf(x) / x - 1, of x^2", of_square(lambda x: erf(x) / x - 1)),
    ("erf_float", "float", 26, (0, 1), "erf(x) / x - 1, of x^2",
     of_square(lambda x: erf(x) / x - 1)),
    ("erfc_float", "float", 23, (-1, 2), "log2(erfc(2 + x))", lambda x: log(erfc(2 + x), 2)),
    ("erfcx_near", "double", 57, (-1, 1), "erfcx(1.5 + x)", lambda x: erfcx(1.5 + x)),
    ("erfcx_far", "double", 56, (0, 0.16), "x erfcx(x), of 1 / x^2",
     of_square(lambda u: erfcx(1 / u) / u)),
    ("erfinv", "double", 13, (2 / 29.4, 1), "erfinv(sqrt(1 - exp(-s^2))) / s, of 2 / (2 + s)",
     erf_root_ratio),
    ("lgamma_at_1", "double", 56, (-0.5, 0.5), "lgamma(1 + x) / x", lambda x: loggamma(1 + x) / x),
    ("lgamma_at_2", "double", 56, (-0.5, 0.5), "lgamma(2 + x) / x", lambda x: loggamma(2 + x) / x),
    ("stirling", "double", 56, (0, 0.01), "x times the error of Stirling's formula, of 1 / x^2",
     of_square(lambda u: (loggamma(1 / u) + (1 / u - 0.5) * log(u) + 1 / u - log(2 * pi) / 2) / u)),
]


def fit(function, interval, bits):
    """The coefficients, from the constant one up. The nudge steps around 0 / 0."""
    nudged = functools.cache(lambda x: function(x + mpf(2)**-70))
    for count in range(2, 40):
        terms, error = chebyfit(nudged, interval, count, error=True)
        if error < mpf(2)**-bits:
            return reversed(terms)
    raise ValueError("no polynomial is good enough")


def literal(value, ctype):
    if ctype == "double":
        return float(value).hex()
    digits, exponent = struct.unpack("f", struct.pack("f", float(value)))[0].hex().split("p")
    return f"{digits[:-7]}p{exponent}f"


print("""/* SPDX-License-Identifier: MIT */
/* The output of fit.py. Each array has a polynomial's coefficients, from the constant one up. */
#ifndef VGPU_MATH_POLYNOMIALS_H
#define VGPU_MATH_POLYNOMIALS_H

/* clang-format off */""")
for name, ctype, bits, interval, meaning, function in POLYNOMIALS:
    words = [literal(term, ctype) + "," for term in fit(function, interval, bits)]
    per_line = 3 if ctype == "double" else 5
    print(f"/* {meaning}, from {float(interval[0]):.3g} to {float(interval[1]):.3g} */")
    print(f"static const {ctype} {name}_terms[] = {{")
    for at in range(0, len(words), per_line):
        print("\t" + " ".join(words[at:at + per_line]))
    print("};\n")
print("/* clang-format on */\n\n#endif")
