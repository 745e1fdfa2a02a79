# Checks of the source tree itself.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME tree COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_tree.py)
