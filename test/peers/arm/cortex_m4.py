"""Measures ML-KEM's two transforms on a Cortex-M4, as scalar C and as Kyber's reference C.

Usage: cortex_m4.py BFLY REFERENCE_FOLDER

Both have the reference's contract. GCC compiles them at -Os, and qemu counts the instructions that
they run. It fails if ours are not small, or call anything.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
GCC = ["arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-Os", "-ffreestanding"]
LINK = ["-nostdlib", "-Wl,-e,start,-z,noexecstack,--gc-sections"]
MOST_BYTES, MOST_STACK, MOST_INSTRUCTIONS = 2500, 128, 0.85

PROGRAM = """
ring Rq = Z(3329)[x] / (x^256 + 1);
basis Hat = split(Rq, levels 7, root 17);
transform forward: Rq -> Hat { ct levels 0..6; }
transform backward: Hat -> Rq { gs levels 6..0; }
kernel ntt(a: Rq in 1 - q..q - 1) -> Hat in 1 - 8 * q..8 * q - 1 = forward(a);
kernel invntt(a: Hat in 1 - q..q - 1) -> Rq in 1 - q..q - 1 scale 2^16 = backward(a);
"""


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def count_instructions(symbol):
    run(*GCC, f"-DKERNEL={symbol}", HERE / "start.c", "code.o", *LINK, "-o", "program")
    run("qemu-arm", "-singlestep", "-d", "exec,nochain", "-D", "log", "./program")
    return sum(not line.endswith(" start") for line in Path("log").read_text().splitlines())


def measure(source, prefix):
    """The bytes of code and tables, of stack, and the instructions of each transform."""
    symbols = [prefix + "ntt", prefix + "invntt"]
    run(*GCC, "-ffunction-sections", "-fstack-usage", "-c", source, "-o", "whole.o")
    kept = [f"--undefined={symbol}" for symbol in symbols]
    run("arm-none-eabi-ld", "-r", "--gc-sections", *kept, "whole.o", "-o", "code.o")
    size = int(run("arm-none-eabi-size", "code.o").split()[9])
    stack = max(int(used) for used in re.findall(r"ntt\t(\d+)", Path("whole.su").read_text()))
    return size, stack, [count_instructions(symbol) for symbol in symbols]


def main():
    bfly, reference = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # In one file, the compiler may inline the reference's reductions.
        includes = (f'#include "{reference}/{name}.c"\n' for name in ("reduce", "ntt"))
        Path("theirs.c").write_text("".join(includes))
        theirs = measure("theirs.c", "PQCLEAN_MLKEM768_CLEAN_")
        Path("ours.bfly").write_text(PROGRAM)
        run(bfly, "compile", "ours.bfly", "--target", "scalar", "-o", "ours.c")
        ours = measure("ours.c", "ring_")
        calls = re.findall(r"\tblx?\t.*", run("arm-none-eabi-objdump", "-d", "code.o"))

    row = "{:10} {:>6} {:>6} {:>7} {:>7}".format
    print(row("", "bytes", "stack", "ntt", "invntt"))
    for name, (size, stack, counts) in [("reference", theirs), ("bfly", ours)]:
        print(row(name, size, stack, *counts))
    share = sum(ours[2]) / sum(theirs[2])
    print(f"Together, ours run {share:.2f} of the instructions.")
    if ours[0] > MOST_BYTES or ours[1] > MOST_STACK or share > MOST_INSTRUCTIONS or calls:
        sys.exit(f"ours are too large, or make calls: {calls}")


if __name__ == "__main__":
    main()
