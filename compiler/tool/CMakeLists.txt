find_package(CLI11 REQUIRED)

bfly_add_library(tool
  SOURCES Arguments.cpp Bench.cpp Check.cpp Compile.cpp Files.cpp Integers.cpp Jit.cpp New.cpp
          Pipeline.cpp Report.cpp Run.cpp Session.cpp Timing.cpp Verify.cpp
  USES dsl emit excess front plan report verify)

add_executable(bfly Main.cpp)
target_link_libraries(bfly PRIVATE bfly-tool CLI11::CLI11)
target_compile_definitions(bfly PRIVATE BFLY_VERSION="${PROJECT_VERSION}")
bfly_enable_warnings(bfly)
