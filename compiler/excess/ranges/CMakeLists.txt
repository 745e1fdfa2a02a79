# The range of every lane of a Network, for given routines and reductions. It chooses nothing.

bfly_add_library(excess/ranges USES arith)
