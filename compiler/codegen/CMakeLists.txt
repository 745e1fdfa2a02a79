# From a placed Network to a target's instructions, in order and in registers.

bfly_add_library(codegen USES codegen/select codegen/schedule)

add_subdirectory(select)
add_subdirectory(schedule)
