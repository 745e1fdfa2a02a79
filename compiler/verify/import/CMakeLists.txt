# From LLVM IR to the verifier's own form. It refuses whatever it does not know, and proves nothing.

bfly_add_library(verify/import USES verify/machine verify/isa/aarch64 verify/isa/x86)
