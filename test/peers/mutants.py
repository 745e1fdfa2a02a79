"""Makes wrong edits of the assembly of a transform that works in place, and has each one judged.

Usage: mutants.py BFLY PROGRAM SYMBOL Q BITS BOUND CODE.s [TABLE.s TABLE_SYMBOL]

The real processor is the oracle. An edit that is proved must give the original's values mod q on
extreme and random inputs up to BOUND. An input that is said to refute an edit must really give
another word than the original does.
"""

import ctypes
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

EDITS_OF_EACH_KIND = 6
SWAPS = {"padd": "psub", "psub": "padd", "pmulhw": "pmulhuw", "pmuldq": "pmuludq", "psra": "psrl"}
SWAPS |= {"pmullw": "pmulhw", "unpckl": "unpckh", "unpckh": "unpckl"}

# For each kind of edit: what a line must have, and what goes in its place.
EDITS = {
    "instruction": ("|".join(SWAPS), lambda found: SWAPS[found[0]]),
    "register": (r"%ymm(\d+)", lambda found: f"%ymm{(int(found[1]) + 1) % 16}"),
    "offset": (r"\b(0x\w+|\d+)(?=\(%r(?!ip))", lambda found: f"{found[1]}+32"),
    "table entry": (r"(\.(?:short|value|long)\s+)(-?[1-9]\d*)", lambda found: f"{found[0]}+1"),
    "dropped subtraction": (r"vpsub[wd]\s+%ymm\d+, *", lambda _: "vmovdqa "),
    "branch on data": (
        r"vpadd[wd].*(%ymm\d+)",
        lambda found: f"{found[0]}; vpmovmskb {found[1]}, %r11d; test %r11d, %r11d; jz 9f; 9:",
    ),
    "saved register": (r"vpadd[wd].*%ymm\d+", lambda found: f"{found[0]}; mov %rdi, %r13"),
}


class Subject:
    def __init__(self, arguments, folder):
        self.bfly, self.program, self.symbol = arguments[:3]
        self.q, self.bits, self.bound = map(int, arguments[3:6])
        self.table = arguments[8] if len(arguments) > 7 else None
        self.texts = [Path(path).read_text(encoding="utf-8") for path in arguments[6:8]]
        self.folder = Path(folder)
        self.builds = 0

    def save(self, texts):
        paths = [self.folder / f"part{index}.s" for index in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return paths

    def verify(self, texts):
        command = [self.bfly, "verify", *self.save(texts), "--against", self.program]
        return subprocess.run(
            [*command, "--kernel", self.symbol], capture_output=True, text=True, check=False
        )

    def load(self, texts):
        self.builds += 1
        path = self.folder / f"code{self.builds}.so"
        subprocess.run(
            ["cc", "-shared", "-znoexecstack", "-o", path, *self.save(texts)], check=True
        )
        library = ctypes.CDLL(str(path))
        word = ctypes.c_int16 if self.bits == 16 else ctypes.c_int32
        table = ctypes.byref(word.in_dll(library, self.table)) if self.table else None

        def run(values):
            room = (ctypes.c_char * 2048)()
            array = (word * 256).from_buffer(room, -ctypes.addressof(room) % 32)
            array[:] = values
            library[self.symbol](array, table)
            return list(array)

        return run


def edit(texts, kind, dice):
    pattern, change = EDITS[kind]
    places = [
        (index, found)
        for index, text in enumerate(texts)
        for found in re.finditer(pattern, text)
        if not re.search(r"#|\.ascii", text[text.rfind("\n", 0, found.start()) : found.start()])
    ]
    index, found = dice.choice(places)
    edited = list(texts)
    edited[index] = texts[index][: found.start()] + change(found) + texts[index][found.end() :]
    return edited, f"{kind}: {found[0]} -> {change(found)}"


def is_rejected(subject, original, texts, what, dice):
    verdict = subject.verify(texts)
    if verdict.returncode == 0:
        mutant = subject.load(texts)
        bound = subject.bound
        for trial in range(200):
            pool = [-bound, bound] if trial % 2 else range(-bound, bound + 1)
            values = dice.choices(pool, k=256)
            gaps = (x - y for x, y in zip(mutant(values), original(values), strict=True))
            assert all(gap % subject.q == 0 for gap in gaps), f"proved, and wrong: {what}"
        return False
    assert re.search("is (refuted|not proved)", verdict.stderr), f"{what}: {verdict.stderr}"
    if found := re.search(r"output word (\d+) is (-?\d+) and should", verdict.stderr):
        values, word = list(map(int, verdict.stdout.split("=")[1].split())), int(found[1])
        assert subject.load(texts)(values)[word] == int(found[2]) != original(values)[word], what
    return True


def main():
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        subject = Subject(sys.argv[1:], folder)
        assert subject.verify(subject.texts).returncode == 0
        original = subject.load(subject.texts)
        for kind in EDITS:
            rejected = sum(
                is_rejected(subject, original, *edit(subject.texts, kind, dice), dice)
                for _ in range(EDITS_OF_EACH_KIND)
            )
            print(f"{subject.symbol}, {kind}: {rejected} of {EDITS_OF_EACH_KIND} rejected")
            # A table has entries for other functions, and some edits change no value.
            is_always_wrong = kind in ("branch on data", "saved register")
            assert rejected >= (EDITS_OF_EACH_KIND if is_always_wrong else 1)


main()
