# The command line, and one file for each command.

find_package(CLI11 REQUIRED)

bfly_add_library(tool/commands USES tool output/c output/header output/rust output/scalar
                 output/selftest report/html verify/explore)
target_link_libraries(bfly-tool-commands PRIVATE CLI11::CLI11)
