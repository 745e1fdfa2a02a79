# The NEON target: its instructions, shuffles and cores, and what LLVM needs to be told of them.
# Only target/all may use it.

bfly_add_library(target/aarch64 USES target verify/isa/aarch64)
