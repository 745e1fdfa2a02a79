# What every generated file shares. Each form of file has a folder of its own below.

bfly_add_library(output USES target)

add_subdirectory(llvm)
add_subdirectory(c)
add_subdirectory(scalar)
add_subdirectory(header)
add_subdirectory(rust)
add_subdirectory(selftest)
