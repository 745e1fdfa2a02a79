# The search for the cheapest routines and reductions with which nothing overflows.

bfly_add_library(excess/place USES excess/bound target)
