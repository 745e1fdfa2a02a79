# What IR for x86-64 may hold beyond LLVM's own instructions, and the models of its machine code.

bfly_add_library(verify/isa/x86 USES verify/isa)
