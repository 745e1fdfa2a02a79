"""Holds mlkem-native or mldsa-native to known answers.

Usage: answers.py SELF_CHECK.c mlkem|mldsa PROGRAM PORTABLE_PROGRAM [--known]

Both programs are operate.c, each with any emulator before it. With --known they are for ML-KEM-512
or ML-DSA-44, and must give the answers in the self-tests of AWS-LC. In any case they must agree on
seeded operations.
"""

import random
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from known_answers import read_vectors

SEEDS = 3


def operate(program, operation, *inputs):
    command = [*program.split(), operation]
    return subprocess.run(
        command, input=b"".join(inputs), stdout=subprocess.PIPE, check=True
    ).stdout


def check_known_kem(program, known):
    key, secret = known["kKeyGenEK"], known["kKeyGenDK"]
    assert operate(program, "keys", known["kKeyGenEKSeed"])[: len(key)] == key
    assert operate(program, "keys", known["kKeyGenDKSeed"])[len(key) :] == secret
    both = known["kEncapCiphertext"] + known["kEncapSharedSecret"]
    assert operate(program, "encapsulate", known["kEncapEK"], known["kEncapM"]) == both
    for case in ("", "Rejection"):
        shared = operate(
            program, "decapsulate", known[f"kDecapCiphertext{case}"], known["kDecapDK"]
        )
        assert shared == known[f"kDecapSharedSecret{case}"]


def check_known_signatures(program, known):
    key, secret = known["kMLDSAKeyGenPublicKey"], known["kMLDSAKeyGenPrivateKey"]
    assert operate(program, "keys", known["kMLDSAKeyGenSeed"]) == key + secret
    message, seed = known["kMLDSASignPlaintext"], known["kMLDSASigGenSeed"]
    assert operate(program, "sign", secret, message, seed) == known["kMLDSASignSignature"]
    signature = known["kMLDSAVerifySignature"]
    assert operate(program, "verify", key, signature, known["kMLDSAVerifyPlaintext"]) == b"\1"
    assert operate(program, "verify", key, signature, bytes(32)) == b"\0"


def main():
    vectors, library, ours, portable, *options = sys.argv[1:]
    if "--known" in options:
        check = check_known_kem if library == "mlkem" else check_known_signatures
        check(ours, read_vectors(vectors))
    for seed in range(SEEDS):
        coins = random.Random(seed).randbytes(96)
        assert operate(ours, "all", coins) == operate(portable, "all", coins), f"seed {seed}"


if __name__ == "__main__":
    main()
