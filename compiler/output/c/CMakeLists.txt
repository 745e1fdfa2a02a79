# Kernels as C99.

bfly_add_library(output/c USES output)
