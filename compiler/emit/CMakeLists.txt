bfly_add_library(emit
  SOURCES BoundChecks.cpp CSource.cpp Code.cpp Contract.cpp Describe.cpp Dispatch.cpp Expand.cpp
          Function.cpp Header.cpp HighProducts.cpp Lower.cpp MachineCode.cpp Module.cpp
          Operations.cpp PreprocessedAssembly.cpp SelfTest.cpp Tables.cpp Wipe.cpp
          c/Loop.cpp c/Vectors.cpp
          schedule/FrontEnd.cpp schedule/Graph.cpp schedule/Interleave.cpp schedule/Recipe.cpp
          schedule/Registers.cpp schedule/Rewrite.cpp schedule/Schedule.cpp schedule/Simulate.cpp
          schedule/Tiles.cpp
  USES ir target verify)

# The self-test's driver is compiled in as a string, so that the program needs no file beside it.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS c/SelfTestDriver.c.in)
file(READ c/SelfTestDriver.c.in driver)
file(CONFIGURE OUTPUT generated/SelfTestDriver.inc CONTENT "R\"c(@driver@)c\"\n" @ONLY)
target_include_directories(bfly-emit PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
