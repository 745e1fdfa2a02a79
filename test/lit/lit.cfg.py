# lit defines `config` and `lit_config` before it runs this file.
# ruff: noqa: F821
import os
import sys

import lit.formats

config.name = "bfly"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params["scratch"]

tools = [os.path.dirname(lit_config.params["bfly"]), lit_config.params["llvm"]]
config.environment["PATH"] = os.pathsep.join([*tools, config.environment["PATH"]])

config.substitutions += [
    ("%root", os.path.dirname(os.path.dirname(config.test_source_root))),
    ("%python", sys.executable),
    ("%exits", os.path.join(config.test_source_root, "exits")),
    ("%count", os.path.join(config.test_source_root, "count-instructions")),
]
