# Reads ELF objects, archives and assembly, and links them in memory. It knows no instruction.

bfly_add_library(verify/object)
