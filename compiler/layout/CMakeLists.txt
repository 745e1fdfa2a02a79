# From a kernel to a Network: vectors, shuffles and loops, on exact residues. It knows nothing of
# overflow.

bfly_add_library(layout USES ir target)
