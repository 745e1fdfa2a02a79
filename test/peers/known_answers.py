"""Keys and ciphertexts of ML-KEM-512 and ML-DSA-44, which no round trip can fake.

Usage: known_answers.py BFLY SELF_CHECK.c

The examples' kernels do all the ring arithmetic, and this does the sampling and packing of FIPS 203
and FIPS 204. The answers are those in the self-tests of AWS-LC.
"""

import ctypes
import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
N = 256
KEM_Q = 3329
DSA_Q = 8380417


def read_vectors(path):
    arrays = re.findall(r"uint8_t (k\w+)\[[^]]*\] = \{(.*?)\}", Path(path).read_text(), re.DOTALL)
    return {name: bytes.fromhex("".join(re.findall(r"0x(\w\w)\b", body))) for name, body in arrays}


def load(bfly, example, word, folder):
    """Gives call(kernel, how many polynomials it returns, arguments...)."""
    stem = f"{folder}/{example}"
    subprocess.run([bfly, "compile", EXAMPLES / f"{example}.bfly", "-o", f"{stem}.o"], check=True)
    subprocess.run(["cc", "-shared", f"{stem}.o", "-o", f"{stem}.so"], check=True)
    library = ctypes.CDLL(f"{stem}.so")

    def call(kernel, count, *arguments):
        out = (word * (count * N))()
        library[f"{example}_{kernel}"](out, *((word * len(a))(*a) for a in arguments))
        return list(out)

    return call


def unpack(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]


def uniform(seed, row, column, bits, q):
    words = unpack(hashlib.shake_128(seed + bytes([column, row])).digest(1200), bits)
    return [word for word in (word % (1 << q.bit_length()) for word in words) if word < q][:N]


def kem_matrix(rho):
    return [word for i in range(2) for j in range(2) for word in uniform(rho, i, j, 12, KEM_Q)]


def noise(seed, eta, counters):
    data = b"".join(hashlib.shake_256(seed + bytes([c])).digest(64 * eta) for c in counters)
    halves = [half.bit_count() for half in unpack(data, eta)]
    return [plus - minus for plus, minus in zip(halves[::2], halves[1::2], strict=True)]


def compress(words, bits):
    return [((word << bits) + KEM_Q // 2) // KEM_Q % (1 << bits) for word in words]


def decompress(words, bits):
    return [(word * KEM_Q + (1 << bits - 1)) >> bits for word in words]


def check_ml_kem(call, known):
    seeds = hashlib.sha3_512(known["kKeyGenEKSeed"][:32] + b"\2").digest()
    rho, sigma = seeds[:32], seeds[32:]
    t = call("t", 2, kem_matrix(rho), noise(sigma, 3, [0, 1]), noise(sigma, 3, [2, 3]))
    assert t == unpack(known["kKeyGenEK"][:-32], 12), "the encapsulation key"

    key, message, sent = known["kEncapEK"], known["kEncapM"], known["kEncapCiphertext"]
    coins = hashlib.sha3_512(message + hashlib.sha3_256(key).digest()).digest()[32:]
    y = noise(coins, 3, [0, 1])
    u = call("u", 2, kem_matrix(key[-32:]), y, noise(coins, 2, [2, 3]))
    mu = decompress(unpack(message, 1), 1)
    v = call("v", 1, unpack(key[:-32], 12), y, noise(coins, 2, [4]), mu)
    assert compress(u, 10) == unpack(sent[:640], 10), "the first part of the ciphertext"
    assert compress(v, 4) == unpack(sent[640:], 4), "the second part of the ciphertext"

    key, sent = known["kDecapDK"], known["kDecapCiphertext"]
    u, v = decompress(unpack(sent[:640], 10), 10), decompress(unpack(sent[640:], 4), 4)
    bits = compress(call("w", 1, unpack(key[:768], 12), u, v), 1)
    message = sum(bit << at for at, bit in enumerate(bits)).to_bytes(32, "little")
    secret = hashlib.sha3_512(message + key[-64:-32]).digest()[:32]
    assert secret == known["kDecapSharedSecret"], "the shared secret"


def check_ml_dsa(call, known):
    """The keys hold both sides of A s1 + s2 = t1 2^13 + t0."""
    public, private = known["kMLDSAKeyGenPublicKey"], known["kMLDSAKeyGenPrivateKey"]
    s = [(2 - word) % DSA_Q for word in unpack(private[128 : 128 + 8 * 96], 3)]
    t0 = [4096 - word for word in unpack(private[128 + 8 * 96 :], 13)]
    t = [(high << 13) + low for high, low in zip(unpack(public[32:], 10), t0, strict=True)]
    s1 = [call("ntt", 1, s[j * N : (j + 1) * N]) for j in range(4)]
    for i in range(4):
        terms = [call("basemul", 1, uniform(public[:32], i, j, 24, DSA_Q), s1[j]) for j in range(4)]
        row = call("intt", 1, [sum(words) % DSA_Q for words in zip(*terms, strict=True)])
        s2 = s[(4 + i) * N : (5 + i) * N]
        total = [(x + y) % DSA_Q for x, y in zip(row, s2, strict=True)]
        assert total == t[i * N : (i + 1) * N], f"row {i} of the public key"


def main():
    bfly, path = sys.argv[1:]
    known = read_vectors(path)
    with tempfile.TemporaryDirectory() as folder:
        check_ml_kem(load(bfly, "mlkem512", ctypes.c_int16, folder), known)
        check_ml_dsa(load(bfly, "mldsa", ctypes.c_int32, folder), known)


if __name__ == "__main__":
    main()
