# Follows machine code on symbolic bytes, and checks its accesses, its branches and its calling
# convention. Each instruction set supplies a Processor.

bfly_add_library(verify/trace USES verify/machine verify/object)
