# What one routine does: its range and its factor mod q, as a Summary. It knows no kernel, no target
# and no cost.

bfly_add_library(arith USES ir)
