# Tests of what the commands print: diagnostics, reports, IR and assembly.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_file(BFLY_LIT NAMES lit.py lit REQUIRED
          HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit ${LLVM_TOOLS_BINARY_DIR})

file(GLOB tests RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */*.test)
list(TRANSFORM tests REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

foreach(folder ${folders})
  add_test(NAME lit.${folder}
    COMMAND Python3::Interpreter ${BFLY_LIT} --verbose --workers 1
            -Dbfly=$<TARGET_FILE:bfly> -Dllvm=${LLVM_TOOLS_BINARY_DIR}
            -Dscratch=${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

# The tests compile these themselves. The target only tells the linter how.
add_library(bfly-lit-inputs OBJECT EXCLUDE_FROM_ALL
  hardening/Inputs/guard.c hardening/Inputs/leftovers.c)
target_compile_definitions(bfly-lit-inputs PRIVATE KERNEL=kernel WORD=int16_t)
