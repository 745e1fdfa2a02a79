# Builds caller.c within bfly's own tree. cmake/ has the same as a project of its own.
bfly_add_kernels(bfly-example-kernels SOURCES mlkem.bfly)

add_executable(bfly-example-caller caller.c)
target_link_libraries(bfly-example-caller PRIVATE bfly-example-kernels bfly::runtime)
bfly_enable_warnings(bfly-example-caller)

# test/harness compiles every program in this folder and runs it against the oracle.
add_test(NAME Examples.CallerMatchesTheReferenceProduct COMMAND bfly-example-caller)
