"""Does what a page of the manual shows, as a reader would, and fails if any of it fails.

Usage: run_docs.py BFLY PAGE.md
       run_docs.py BFLY --help-texts

A page's fenced blocks are taken in order, in an empty folder that has examples/ and runtime/:

    sh            is run, unless it builds or installs bfly itself, which test/install covers
    sh untested   is too slow, or needs another machine
    c main.c      is saved under that name, whatever its language
    text output   has lines that the last command must have printed

Any block that declares a ring and a kernel is compiled. Links must lead somewhere.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
BUILDS = re.compile(r"\b(scripts/|cmake |cargo |make |apt(-get)? |sudo )")


def run(script, stdin=""):
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        input=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"exit status {done.returncode} from:\n{script}\n{stdin}\n{done.stdout}")
    return done.stdout


def is_program(text):
    return all(re.search(rf"^{word} \w+", text, re.MULTILINE) for word in ("ring", "kernel"))


def follow_blocks(text):
    printed = ""
    for indent, fence, block in FENCE.findall(text):
        body = re.sub(f"^{indent}", "", block, flags=re.MULTILINE)
        language, _, role = fence.partition(" ")
        if "." in role:
            Path(role).write_text(body, encoding="utf-8")
        elif role == "output":
            for line in body.splitlines():
                if " ".join(line.split()) not in " ".join(printed.split()):
                    sys.exit(f"the page shows\n{line}\nbut the command printed\n{printed}")
        elif language == "sh" and not role and not BUILDS.search(re.sub("#.*", "", body)):
            printed = run(body)
        if language != "sh" and role != "untested" and is_program(body):
            run("bfly compile -", body)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def follow_links(page, text):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", text))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            sys.exit(f"the link to {path}#{anchor} leads nowhere")


def follow_help():
    """Runs every command's example, and looks for each of its options in the manual."""
    manual = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    listing = run("bfly --help").partition("Subcommands:")[2].partition("Example:")[0]
    commands = re.findall(r"^  (\w+)", listing, re.MULTILINE)
    assert "compile" in commands
    for command in ["", *commands]:
        options, _, example = run(f"bfly {command} --help").partition("Example:")
        assert f"bfly {command}" in example, f"'bfly {command} --help' has no example"
        assert f"`bfly {command}" in manual, f"the manual lacks {command}"
        for option in re.findall(r"--[a-z][-a-z]*", options):
            assert re.search(rf"{option}\b(?!-)", manual), f"the manual lacks {option}"
        run(example)


def main():
    bfly, page = (Path(argument).absolute() for argument in sys.argv[1:])
    os.environ["PATH"] = f"{bfly.parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("examples", "runtime"):
            Path(name).symlink_to(ROOT / name)
        if page.name == "--help-texts":
            follow_help()
        else:
            text = page.read_text(encoding="utf-8")
            follow_links(page, text)
            follow_blocks(text)


main()
