# What IR for AArch64 may hold beyond LLVM's own instructions, and the models of its machine code.

bfly_add_library(verify/isa/aarch64 USES verify/isa)
