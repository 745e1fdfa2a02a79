"""Keys and ciphertexts of ML-KEM and ML-DSA-44, which no round trip can fake.

Usage: known_answers.py BFLY SELF_CHECK.c PQCLEAN_FOLDER

The examples' kernels do all the ring arithmetic, and this does the sampling of FIPS 203 and FIPS
204. The answers are those in the self-tests of AWS-LC, and those of PQClean's portable ML-KEM.
"""

import ctypes
import hashlib
import itertools
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"
N = 256
KEM_Q = 3329
DSA_Q = 8380417
SEEDS = 20


def read_vectors(path):
    arrays = re.findall(r"uint8_t (k\w+)\[[^]]*\] = \{(.*?)\}", Path(path).read_text(), re.DOTALL)
    return {name: bytes.fromhex("".join(re.findall(r"0x(\w\w)\b", body))) for name, body in arrays}


def load(bfly, example, folder, *options):
    stem = f"{folder}/{example}{''.join(options)}"
    source = EXAMPLES / f"{example}.bfly"
    subprocess.run([bfly, "compile", source, *options, "-o", f"{stem}.o"], check=True)
    subprocess.run(["cc", "-shared", f"{stem}.o", "-o", f"{stem}.so"], check=True)
    return ctypes.CDLL(f"{stem}.so")


def call_for_bytes(function, sizes, *arguments):
    """The results have these sizes. An argument is bytes, or a list of 16-bit words."""
    results = [ctypes.create_string_buffer(size) for size in sizes]
    function(
        *results, *(a if isinstance(a, bytes) else (ctypes.c_int16 * len(a))(*a) for a in arguments)
    )
    return [result.raw for result in results]


def unpack(data, bits):
    number = int.from_bytes(data, "little")
    return [number >> at & (1 << bits) - 1 for at in range(0, 8 * len(data), bits)]


def uniform(seed, row, column, bits, q):
    words = unpack(hashlib.shake_128(seed + bytes([column, row])).digest(1200), bits)
    return [word for word in (word % (1 << q.bit_length()) for word in words) if word < q][:N]


def noise(seed, eta, counters):
    data = b"".join(hashlib.shake_256(seed + bytes([c])).digest(64 * eta) for c in counters)
    halves = [half.bit_count() for half in unpack(data, eta)]
    return [plus - minus for plus, minus in zip(halves[::2], halves[1::2], strict=True)]


class Kpke:
    """Algorithms 13 to 15 of FIPS 203, on the kernels of kpke.bfly."""

    def __init__(self, bfly, k, folder):
        self.kernels = load(bfly, "kpke", folder, f"-Dk={k}")
        self.k = k
        self.eta = 3 if k == 2 else 2
        self.sizes = [352 * k, 160] if k == 4 else [320 * k, 128]

    def matrix(self, rho):
        indices = itertools.product(range(self.k), repeat=2)
        return [word for i, j in indices for word in uniform(rho, i, j, 12, KEM_Q)]

    def keygen(self, seed):
        k = self.k
        seeds = hashlib.sha3_512(seed + bytes([k])).digest()
        rho, sigma = seeds[:32], seeds[32:]
        s, e = noise(sigma, self.eta, range(k)), noise(sigma, self.eta, range(k, 2 * k))
        ek, dk = call_for_bytes(self.kernels.kpke_keygen, [384 * k] * 2, self.matrix(rho), s, e)
        return [ek + rho, dk]

    def encrypt(self, message, key, coins):
        k = self.k
        y, e1 = noise(coins, self.eta, range(k)), noise(coins, 2, range(k, 2 * k))
        arguments = self.matrix(key[-32:]), key[:-32], y, e1, noise(coins, 2, [2 * k]), message
        return b"".join(call_for_bytes(self.kernels.kpke_encrypt, self.sizes, *arguments))

    def decrypt(self, sent, key):
        parts = sent[: self.sizes[0]], sent[self.sizes[0] :]
        return call_for_bytes(self.kernels.kpke_decrypt, [32], key, *parts)[0]


def check_ml_kem_512(kpke, known):
    assert kpke.keygen(known["kKeyGenEKSeed"][:32])[0] == known["kKeyGenEK"], "the public key"
    assert kpke.keygen(known["kKeyGenDKSeed"][:32])[1] == known["kKeyGenDK"][:768], "the secret"

    key, message = known["kEncapEK"], known["kEncapM"]
    coins = hashlib.sha3_512(message + hashlib.sha3_256(key).digest()).digest()[32:]
    assert kpke.encrypt(message, key, coins) == known["kEncapCiphertext"], "the ciphertext"

    key = known["kDecapDK"]
    message = kpke.decrypt(known["kDecapCiphertext"], key[:768])
    secret = hashlib.sha3_512(message + key[-64:-32]).digest()[:32]
    assert secret == known["kDecapSharedSecret"], "the shared secret"


def load_pqclean(source, k, folder):
    """Gives call(the end of a function's name, the sizes of its results, arguments...)."""
    common = f"{source}/common"
    files = Path(f"{source}/crypto_kem/ml-kem-{256 * k}/clean").glob("*.c")
    sources = [path for path in files if path.name != "kem.c"] + [f"{common}/fips202.c"]
    path = f"{folder}/pqclean{k}.so"
    subprocess.run(["cc", "-shared", "-fPIC", f"-I{common}", *sources, "-o", path], check=True)
    library = ctypes.CDLL(path)
    prefix = f"PQCLEAN_MLKEM{256 * k}_CLEAN_indcpa_"
    return lambda name, *rest: call_for_bytes(library[prefix + name], *rest)


def check_against_pqclean(kpke, pqclean):
    size = 384 * kpke.k
    for seed in range(SEEDS):
        draw = random.Random(seed).randbytes
        case = f"k = {kpke.k}, seed {seed}"
        start, message, coins = draw(32), draw(32), draw(32)
        ek, dk = pqclean("keypair_derand", [size + 32, size], start)
        assert kpke.keygen(start) == [ek, dk], case
        [sent] = pqclean("enc", [sum(kpke.sizes)], message, ek, coins)
        assert kpke.encrypt(message, ek, coins) == sent, case
        assert kpke.decrypt(sent, dk) == message, case
        # Any bytes are a ciphertext, and these decrypt to values near every boundary.
        forged = draw(len(sent))
        assert [kpke.decrypt(forged, dk)] == pqclean("dec", [32], forged, dk), case


def check_ml_dsa(kernels, known):
    """The keys hold both sides of A s1 + s2 = t1 2^13 + t0."""

    def call(kernel, *arguments):
        out = (ctypes.c_int32 * N)()
        kernels[f"mldsa_{kernel}"](out, *((ctypes.c_int32 * N)(*a) for a in arguments))
        return list(out)

    public, private = known["kMLDSAKeyGenPublicKey"], known["kMLDSAKeyGenPrivateKey"]
    s = [(2 - word) % DSA_Q for word in unpack(private[128 : 128 + 8 * 96], 3)]
    t0 = [4096 - word for word in unpack(private[128 + 8 * 96 :], 13)]
    t = [(high << 13) + low for high, low in zip(unpack(public[32:], 10), t0, strict=True)]
    s1 = [call("ntt", s[j * N : (j + 1) * N]) for j in range(4)]
    for i in range(4):
        terms = [call("basemul", uniform(public[:32], i, j, 24, DSA_Q), s1[j]) for j in range(4)]
        row = call("intt", [sum(words) % DSA_Q for words in zip(*terms, strict=True)])
        s2 = s[(4 + i) * N : (5 + i) * N]
        total = [(x + y) % DSA_Q for x, y in zip(row, s2, strict=True)]
        assert total == t[i * N : (i + 1) * N], f"row {i} of the public key"


def main():
    bfly, path, pqclean = sys.argv[1:]
    known = read_vectors(path)
    with tempfile.TemporaryDirectory() as folder:
        levels = {k: Kpke(bfly, k, folder) for k in (2, 3, 4)}
        check_ml_kem_512(levels[2], known)
        for k, kpke in levels.items():
            check_against_pqclean(kpke, load_pqclean(pqclean, k, folder))
        check_ml_dsa(load(bfly, "mldsa", folder), known)


if __name__ == "__main__":
    main()
