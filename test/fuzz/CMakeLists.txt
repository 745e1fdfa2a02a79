# Fuzz targets for the readers of untrusted files. scripts/fuzz links them with libFuzzer. An
# ordinary build links them with a plain main, and replays the inputs that once found a fault.

option(BFLY_FUZZ "Link the fuzz targets with libFuzzer" OFF)

function(bfly_add_fuzzer name source)
  add_executable(bfly-fuzz-${name} ${source})
  target_link_libraries(bfly-fuzz-${name} PRIVATE ${ARGN})
  bfly_enable_warnings(bfly-fuzz-${name})
  if(BFLY_FUZZ)
    target_link_options(bfly-fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(bfly-fuzz-${name} PRIVATE bfly-fuzz-replay)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS corpus/${name}/*)
  add_test(NAME fuzz.${name} COMMAND bfly-fuzz-${name} ${inputs})
endfunction()

add_library(bfly-fuzz-mutate OBJECT Mutate.cpp)
bfly_enable_warnings(bfly-fuzz-mutate)
add_library(bfly-fuzz-replay OBJECT Replay.cpp)
bfly_enable_warnings(bfly-fuzz-replay)

bfly_add_fuzzer(front Front.cpp bfly-dsl bfly-front)
bfly_add_fuzzer(verify Verify.cpp bfly-verify)
bfly_add_fuzzer(code Code.cpp bfly-verify)
if(BFLY_FUZZ)
  foreach(reader front verify)
    target_link_libraries(bfly-fuzz-${reader} PRIVATE bfly-fuzz-mutate)
  endforeach()
endif()
