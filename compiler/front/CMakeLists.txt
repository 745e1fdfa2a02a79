# From a syntax tree to a checked Program: names resolved, arrays written out, and contracts and
# butterflies checked. It knows no target.

bfly_add_library(front USES dsl ir)
