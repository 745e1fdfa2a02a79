# What the verifier needs to know of an instruction set. Each has a folder of its own below.

bfly_add_library(verify/isa USES verify/trace)

add_subdirectory(aarch64)
add_subdirectory(x86)
