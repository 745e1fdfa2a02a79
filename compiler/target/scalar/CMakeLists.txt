# The target that computes one word at a time, for small C. Only target/all may use it.

bfly_add_library(target/scalar USES target)
