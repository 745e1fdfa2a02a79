"""page.py PAGE JSON: fails unless the web page is self-contained, and shows what the JSON says."""

import json
import re
import sys
from html.parser import HTMLParser
from pathlib import Path


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.elements = []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.elements.append({"tag": tag, "text": "", **dict(attrs)})

    def handle_data(self, data):
        if self.elements:
            self.elements[-1]["text"] += data

    def having(self, key, tag=None):
        return [e for e in self.elements if key in e and tag in (None, e["tag"])]


def hull(cells):
    runs = [[int(x) for x in run.split(",")] for run in cells.split()]
    return [min(run[1] for run in runs if run[1:]), max(run[2] for run in runs if run[1:])]


def marked(path):
    runs = re.findall(r"M(\d+) \d+h(\d+)", path)
    return {int(first) + i for first, length in runs for i in range(int(length))}


def listed(indices):
    runs = [[int(x) for x in run.split("-")] for run in indices.split(", ")]
    return {i for run in runs for i in range(run[0], run[-1] + 1)}


def main():
    page = Page(Path(sys.argv[1]).read_text(encoding="utf-8"))
    kernels = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))["kernels"]

    assert len(page.having("tag", "script")) == 1
    assert not page.having("src")
    anchors = {"#" + e["id"] for e in page.having("id")}
    assert {e["href"] for e in page.having("href")} <= anchors

    stages = [s["range"] for k in kernels for s in k["levels"] + k["other_stages"]]
    assert sorted(hull(e["data-cells"]) for e in page.having("data-cells")) == sorted(stages)

    reductions = {str(r["id"]): r for k in kernels for r in k["reductions"]}
    marks = {e["data-id"]: marked(e["d"]) for e in page.having("data-id", "path")}
    reasons = {e["data-id"]: e["text"] for e in page.having("data-id", "p")}
    assert reductions
    assert marks == {key: listed(r["indices"]) for key, r in reductions.items()}
    assert reasons == {key: r["reason"] for key, r in reductions.items()}


main()
