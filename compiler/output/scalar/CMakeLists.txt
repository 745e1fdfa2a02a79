# The scalar target's kernels as C90 that reads like reference code.

bfly_add_library(output/scalar USES output/c)
