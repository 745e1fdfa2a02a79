"""counts.py JSON: fails unless the text report on standard input counts reductions as they run."""

import json
import re
import sys
from pathlib import Path

LANES = 16

[kernel] = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))["kernels"]
counts = kernel["counts"]
runs = counts["coefficients_reduced"] // LANES
assert counts["reductions"] < runs == counts["reductions_run"]

text = sys.stdin.read()
assert f"instructions, with {runs} reductions" in text
assert sum(map(int, re.findall(r"(\d+) reductions? by", text))) == runs
rows = re.findall(r"^    reductions (.*)|headroom [\d.]+, (\d+) reduction", text, re.MULTILINE)
assert sum(int(cell) for row in rows for cell in " ".join(row).split()) == runs
