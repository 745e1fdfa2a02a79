# The x86-64 targets: their instructions, shuffles and cores, and what LLVM needs to be told of
# them. Only target/all may use it.

bfly_add_library(target/x86 USES target verify/isa/x86)
