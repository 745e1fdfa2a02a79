"""Checks under qemu that the portable C and the scalar C take the same path on every input.

Usage: trace.py BFLY CLANG CORE

Each program is compiled by clang and by gcc at every level of optimisation. Its results must also
equal those of `bfly run`.
"""

import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
LEVELS = ["-O0", "-O1", "-O2", "-O3", "-Os", "-Oz"]
# With no start-up code, nothing sets the register that RISC-V's relaxed addresses use.
LINK = ["-nostdlib", "-Wl,-e,start,--no-relax,-z,noexecstack,--no-warn-rwx-segments", "-lgcc"]
N = 8
ARRAY_BYTES = 128

ARM = ("arm-none-eabi-gcc", "--target=arm-none-eabi", "qemu-arm")
RISCV = ("riscv64-unknown-elf-gcc", "--target=riscv32-unknown-elf", "qemu-riscv32")
CORES = {
    "cortex-m0": (*ARM, ["-mcpu=cortex-m0", "-mthumb"]),
    "cortex-m23": (*ARM, ["-mcpu=cortex-m23", "-mthumb"]),
    "rv32imc": (*RISCV, ["-march=rv32imc", "-mabi=ilp32"]),
}
# Clang calls Arm's own names for memcpy and memset, of which driver.c has the usual ones.
ARM_NAMES = ["-meabi", "gnu"]

# Between them they use every operation that compares, saturates, shifts or multiplies.
PROGRAM = """
module test;
word {bits};
ring R = Z({q})[x] / (x^{n} + 1);
basis H = split(R, levels 2);
transform to: R -> H {{ ct levels 0..1; }}
transform back: H -> R {{ gs levels 1..0; }}
reducer by_sign(x in 1 - q..q - 1) = add(x, and(sar(x, {bits} - 1), q));
reducer by_bit(x in 1 - q..q - 1) = add(x, mullo(shr(x, {bits} - 1), q));
reducer by_compare(x in 0..q - 1) = sub(x, and(cmpgt(x, floor(q / 2)), q));
reducer by_minimum(x in 0..2 * q - 1) = minu(x, sub(x, q));
kernel k(a: R in 1 - q..q - 1, b: R in 1 - q..q - 1) -> R in 0..q - 1 =
  back(inverse(to(by_compare(by_sign(a)))) * to(by_minimum(by_bit(b))));
"""
TARGETS = ["portable", "scalar"]
RINGS = [(16, 3329), (32, 8380417)]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def draw_inputs(q):
    generator = random.Random(q)
    extremes = [[word] * 2 * N for word in (0, q - 1, 1 - q)]
    return extremes + [[generator.randrange(1 - q, q) for _ in range(2 * N)] for _ in range(2)]


def pack(words, bits):
    data = b"".join(word.to_bytes(bits // 8, "little", signed=True) for word in words)
    return data.ljust(ARRAY_BYTES, b"\0")


def expected_output(bfly, words, bits):
    Path("a").write_text(" ".join(map(str, words[:N])))
    Path("b").write_text(" ".join(map(str, words[N:])))
    text = run(bfly, "run", "k.bfly", "k", "a", "b", stderr=subprocess.DEVNULL)
    return pack(map(int, text.split()), bits)


def trace(qemu, words, bits):
    """The output, and the address of each block of code that ran."""
    data = pack(words[:N], bits) + pack(words[N:], bits)
    output = run(qemu, "-d", "exec,nochain", "-D", "log", "./k", input=data)
    return output, tuple(re.findall(rb"\[\w+/(\w+)/", Path("log").read_bytes()))


def find_faults(bfly, clang, core):
    gcc, triple, qemu, flags = CORES[core]
    flags = [*flags, "-ffreestanding"]
    run(gcc, *flags, "-O1", "-c", HERE / "driver.c")
    names = ARM_NAMES if qemu == "qemu-arm" else []
    quiet = ["-Wl,--no-enum-size-warning"] if qemu == "qemu-arm" else []
    clangs = filter(None, [clang, os.environ.get("BFLY_NEWEST_CLANG")])
    compilers = [[gcc], *([name, triple, *names] for name in clangs)]
    for (bits, q), target in itertools.product(RINGS, TARGETS):
        Path("k.bfly").write_text(PROGRAM.format(bits=bits, q=q, n=N))
        run(bfly, "compile", "k.bfly", "--target", target, "-o", "k.c")
        inputs = draw_inputs(q)
        expected = [expected_output(bfly, words, bits) for words in inputs]
        for compiler in compilers:
            for level in LEVELS:
                run(*compiler, *flags, level, "-c", "k.c")
                run(gcc, *flags, "driver.o", "k.o", *LINK, *quiet, "-o", "k")
                outputs, paths = zip(*(trace(qemu, words, bits) for words in inputs), strict=True)
                where = f"{compiler[0]} {level}, {target}, {bits}-bit words"
                if target == "scalar" and (called := run(gcc[:-3] + "nm", "-u", "k.o")):
                    yield f"{where}: it calls {called}"
                if list(outputs) != expected:
                    yield f"{where}: wrong result"
                if len(set(paths)) != 1 or not paths[0]:
                    yield f"{where}: the path depends on the input"


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        faults = list(find_faults(*sys.argv[1:]))
    sys.exit("\n".join(faults) if faults else 0)


if __name__ == "__main__":
    main()
