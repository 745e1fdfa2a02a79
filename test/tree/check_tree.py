"""Checks what docs/architecture.md and docs/soundness.md promise of the files under compiler/."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMPILER = ROOT / "compiler"
FILES = {
    path.relative_to(COMPILER): path.read_text(encoding="utf-8")
    for path in sorted(COMPILER.rglob("*"))
    if path.is_file()
}

# The only files outside an architecture's folders that may name it.
LISTS_OF_ARCHITECTURES = {
    "output/llvm/PreprocessedAssembly.cpp",
    "target/CMakeLists.txt",
    "target/all/CMakeLists.txt",
    "target/all/Targets.cpp",
    "verify/import/CMakeLists.txt",
    "verify/import/Isas.cpp",
    "verify/isa/CMakeLists.txt",
}


def matching(pattern, paths):
    return [str(path) for path in paths if re.search(pattern, FILES[path])]


class Tree(unittest.TestCase):
    def test_every_file_opens_with_a_comment(self):
        self.assertEqual(matching(r"\A(?!// |/\* |# )", FILES), [])

    def test_only_its_own_folders_know_x86(self):
        others = [
            path
            for path in FILES
            if "x86" not in path.parts and str(path) not in LISTS_OF_ARCHITECTURES
        ]
        self.assertEqual(matching(r"(?i)x86|avx|\bsse\d|[xyz]mm\d|cpuid|\bvp[a-z]{3}", others), [])

    def test_only_its_own_folders_know_aarch64(self):
        # The platform of x86 tells whoever gives it a triple for Arm what to do.
        exempt = LISTS_OF_ARCHITECTURES | {"target/x86/Platform.cpp"}
        others = [path for path in FILES if "aarch64" not in path.parts and str(path) not in exempt]
        self.assertEqual(matching(r"(?i)aarch64|arm64|neon", others), [])

    def test_the_verifier_has_no_floating_point(self):
        trusted = [path for path in FILES if path.parts[0] == "verify"]
        self.assertEqual(matching(r"(?m)^(?:(?!//|\").)*\b(float|double)\b", trusted), [])

    def test_the_reading_list_names_every_file_of_the_verifier(self):
        page = (ROOT / "docs/soundness.md").read_text(encoding="utf-8")
        listed = {
            folder + name
            for folder, row in re.findall(r"(?m)^\| `(verify/[\w/]*)` \|(.*)", page)
            for name in re.findall(r"`([A-Z]\w*)`", row)
        }
        present = {
            str(path.with_suffix(""))
            for path in FILES
            if path.parts[0] == "verify" and path.suffix in (".h", ".cpp")
        }
        self.assertEqual(listed, present)


unittest.main()
