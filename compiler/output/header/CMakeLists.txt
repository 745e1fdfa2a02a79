# The C header.

bfly_add_library(output/header USES output/llvm)
