# What a target is: rows of instructions, and models of the cores that run them. It names no
# instruction set. Each architecture has a folder of its own below.

bfly_add_library(target USES ir)

add_subdirectory(aarch64)
add_subdirectory(scalar)
add_subdirectory(x86)
add_subdirectory(all)
