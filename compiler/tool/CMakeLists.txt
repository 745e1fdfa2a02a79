# What the commands share: the pipeline of stages, options, files and the JIT.

find_package(Threads REQUIRED)

bfly_add_library(tool USES plan excess/explain output/llvm target/all verify)
target_link_libraries(bfly-tool PRIVATE Threads::Threads)
target_compile_definitions(bfly-tool PUBLIC BFLY_VERSION="${PROJECT_VERSION}")

add_subdirectory(commands)

add_executable(bfly main/Main.cpp)
target_link_libraries(bfly PRIVATE bfly-tool-commands)
bfly_enable_warnings(bfly)
