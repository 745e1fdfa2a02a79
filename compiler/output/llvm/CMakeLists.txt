# LLVM IR, and the assembly and objects that LLVM makes of it. From the verifier it takes only the
# limits of a proof, and its way to call LLVM's assembler.

bfly_add_library(output/llvm USES output verify)
