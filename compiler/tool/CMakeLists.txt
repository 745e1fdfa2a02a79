find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

set(commands Bench.cpp Check.cpp Compile.cpp New.cpp Primes.cpp Report.cpp Run.cpp Tune.cpp
             Verify.cpp)
list(TRANSFORM commands PREPEND commands/)

bfly_add_library(tool
  SOURCES Arguments.cpp CommandLine.cpp Files.cpp Integers.cpp Jit.cpp Parameters.cpp Pipeline.cpp
          Progress.cpp Session.cpp Settings.cpp Table.cpp Timing.cpp Tuning.cpp ${commands}
  USES dsl emit excess front plan report verify)
target_link_libraries(bfly-tool PRIVATE CLI11::CLI11 Threads::Threads)
target_compile_definitions(bfly-tool PRIVATE BFLY_VERSION="${PROJECT_VERSION}")

add_executable(bfly Main.cpp)
target_link_libraries(bfly PRIVATE bfly-tool)
bfly_enable_warnings(bfly)
