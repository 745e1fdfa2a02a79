# The compiler, in the order of docs/architecture.md. Each folder is one library, and its
# CMakeLists.txt says what it does and which others it may use.

add_subdirectory(ir)
add_subdirectory(front)
add_subdirectory(arith)
add_subdirectory(target)
add_subdirectory(layout)
add_subdirectory(excess)
add_subdirectory(codegen)
add_subdirectory(plan)
add_subdirectory(output)
add_subdirectory(report)
add_subdirectory(verify)
add_subdirectory(tool)
