# The verdict on each kernel. It sees only the imported form, and no LLVM IR.

bfly_add_library(verify/judge USES verify/encoding)
