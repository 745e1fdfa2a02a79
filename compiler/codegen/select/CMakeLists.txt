# Writes out a placed Network as a target's instructions. It decides no arithmetic.

bfly_add_library(codegen/select USES target)
