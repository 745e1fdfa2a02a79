# A C program that tests the kernels against their contracts.

bfly_add_library(output/selftest USES output)

# The driver is compiled in as a string, so that the program needs no file beside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Driver.c.in)
file(READ Driver.c.in driver)
file(CONFIGURE OUTPUT generated/Driver.inc CONTENT "R\"c(@driver@)c\"\n" @ONLY)
target_include_directories(bfly-output-selftest PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
