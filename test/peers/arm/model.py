"""Models the cycles of NEON kernels, ours and a library's, by one method.

Usage: model.py BFLY PROGRAM CPU[,CPU]... OBJECT...

The objects are the library's, and the program states their contracts. bfly compiles that same
program for each CPU. Each function then runs under qemu. The instructions that it runs, less the
branches, go to llvm-mca four times over, and its time is a quarter of the total.

It fails if a kernel of ours has more multiplies than the library's.
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ITERATIONS = 4
BRANCH = re.compile(r"(b|b\.\w+|bl|br|blr|ret|cbn?z|tbn?z|bti)\b")
MULTIPLY = re.compile(r"(mul|ml[as]|sqr?dmulh|[su]m(ull|lal|lsl)2?)\s+v")
PERMUTE = re.compile(r"(trn[12]|zip[12]|uzp[12]|ext|tbl|rev\d+|dup)\s|mov\s+v\S+\]")
# The models of N1 and V1 price a multiply-add by element as a sum, so it is given a whole vector.
BY_ELEMENT = re.compile(r"(v\d+)(\.\w+), (v\d+)\.[hs]\[\d\]$")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@dataclass
class Trace:
    instructions: list

    def count(self, kind):
        return sum(bool(kind.match(text)) for text in self.instructions)

    def cycles(self, cpu):
        text = "\n".join(BY_ELEMENT.sub(r"\1\2, \3\2", each) for each in self.instructions)
        options = ["-mtriple=aarch64", f"-mcpu={cpu}", f"-iterations={ITERATIONS}"]
        summary = run("llvm-mca-19", *options, "-all-views=false", "-summary-view", input=text)
        return int(re.search(r"Total Cycles: +(\d+)", summary)[1]) / ITERATIONS


def trace(symbol, objects, folder):
    """What runs from the first instruction of the function until it is back in main."""
    program, log = folder / "call", folder / "log"
    flags = ["-O1", "-static", f"-DKERNEL={symbol}"]
    run("aarch64-linux-gnu-gcc", *flags, HERE / "call.c", *objects, "-o", program)
    run("qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-D", log, program)
    names = {
        name: int(start, 16)
        for start, name in re.findall(r"(\w+) T (\w+)", run("llvm-nm-19", program))
    }
    steps = re.findall(r"\[\w+/(\w+)/.*\] (.*)", log.read_text())
    addresses = [int(address, 16) for address, _ in steps]
    start = addresses.index(names[symbol])
    addresses = addresses[start : [name for _, name in steps].index("main", start)]

    span = [f"--start-address={min(addresses)}", f"--stop-address={max(addresses) + 4}"]
    listing = run("llvm-objdump-19", "-d", "--no-show-raw-insn", *span, program)
    texts = {
        int(address, 16): text.strip()
        for address, text in re.findall(r"(?m)^ *(\w+):\s+([^<\n/]*)", listing)
    }
    return Trace([texts[address] for address in addresses if not BRANCH.match(texts[address])])


def main():
    bfly, program, cpus, *objects = sys.argv[1:]
    kernels = re.findall(r"(?s)kernel (\w+).*?symbol (\w+)", Path(program).read_text())
    row = "{:12} {:9} {:>13} {:>13} {:>13} {:>13} {:>8}".format
    print(row("cpu", "kernel", "multiplies", "permutes", "instructions", "cycles", "speed-up"))
    excesses = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        peers = {symbol: trace(symbol, objects, folder) for _, symbol in kernels}
        for cpu in cpus.split(","):
            run(bfly, "compile", program, "--target", "neon", "--cpu", cpu, "-o", folder / "ours.o")
            for kernel, symbol in kernels:
                both = trace(symbol, [folder / "ours.o"], folder), peers[symbol]
                multiplies = [each.count(MULTIPLY) for each in both]
                cycles = [each.cycles(cpu) for each in both]
                columns = [
                    multiplies,
                    [each.count(PERMUTE) for each in both],
                    [len(each.instructions) for each in both],
                    cycles,
                ]
                pairs = (f"{ours:.0f} / {theirs:4.0f}" for ours, theirs in columns)
                print(row(cpu, kernel, *pairs, f"{cycles[1] / cycles[0]:.2f}"), flush=True)
                if multiplies[0] > multiplies[1]:
                    excesses.append(f"{kernel} for {cpu} has more multiplies than its peer")
    sys.exit("\n".join(excesses) if excesses else 0)


if __name__ == "__main__":
    main()
