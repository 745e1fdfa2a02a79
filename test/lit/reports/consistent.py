"""Reads a JSON report, and fails unless its figures agree with one another."""

import json
import sys


def check_type(report, entry):
    n = report["n"]
    assert sorted(entry["polynomial_order"]) == list(range(n))
    assert len(entry["order"]) == entry["words"]
    polynomials = 1
    for extent in entry["shape"]:
        polynomials *= extent
    values = sorted(index for index in entry["order"] if index is not None)
    assert values == ([] if entry["form"] == "cache" else list(range(polynomials * n)))


def check_kernel(report, kernel):
    for entry in [*kernel["inputs"], kernel["output"]]:
        check_type(report, entry)
    stages = kernel["levels"] + kernel["other_stages"]
    for stage in stages:
        magnitude = max(abs(end) for end in stage["range"])
        assert abs(stage["excess"] - magnitude / report["q"]) < 1e-5
        assert magnitude < 2 ** report["bits"]
    for entry in stages + kernel["reductions"]:
        assert entry["modulus"] == kernel["phases"][entry["phase"]]["modulus"]

    reductions, counts = kernel["reductions"], kernel["counts"]
    assert counts["reductions"] == len(reductions)
    assert counts["coefficients_reduced"] == sum(r["coefficients"] for r in reductions)
    assert counts["multiplies"] + counts["shuffles"] < counts["instructions"]
    assert 0 <= counts["lower_bound"] <= counts["cost"]
    assert (counts["cost"] == 0) == (not reductions)
    if kernel["placement"] in ("optimal", "irredundant"):
        assert (kernel["placement"] == "optimal") == (counts["lower_bound"] == counts["cost"])
    for reduction in reductions:
        assert reduction["reason"]
        for words, entry in zip(reduction.get("witness") or [], kernel["inputs"], strict=False):
            assert len(words) == entry["words"]


def main():
    report = json.load(sys.stdin)
    assert report["schema"] == 1
    assert report["kernels"]
    for kernel in report["kernels"]:
        check_kernel(report, kernel)
    ids = [r["id"] for kernel in report["kernels"] for r in kernel["reductions"]]
    assert len(set(ids)) == len(ids)


main()
