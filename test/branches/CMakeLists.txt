# Generated C takes one path, whatever its input, on cores that have no conditional move.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
foreach(core cortex-m0 cortex-m23 rv32imc)
  add_test(NAME branches.${core}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/trace.py $<TARGET_FILE:bfly>
            ${LLVM_TOOLS_BINARY_DIR}/clang ${core})
endforeach()

# The test compiles this itself. The target only tells the linter how.
add_library(bfly-branches-driver OBJECT EXCLUDE_FROM_ALL driver.c)
