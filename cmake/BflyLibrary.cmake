# How bfly's own code is built: warnings, and one library for each folder.

include(CheckCXXSourceCompiles)

# BFLY_VECTORISED marks a hot loop of the compiler itself. Where the host allows, such a function is
# compiled twice, and the loader picks the version that this processor runs faster.
set(bfly_clones [[__attribute__((target_clones("avx2","default")))]])
check_cxx_source_compiles("${bfly_clones} int f() { return 0; } int main() { return f(); }"
                          BFLY_HAS_CLONES)
add_library(bfly-host INTERFACE)
target_compile_definitions(bfly-host INTERFACE
  "BFLY_VECTORISED=$<$<BOOL:${BFLY_HAS_CLONES}>:${bfly_clones}>")

function(bfly_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${BFLY_WERROR}>:-Werror>)
  # GCC 12 sees an overlap wherever a short literal is added to a string.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
endfunction()

# bfly_add_library(PATH [SOURCES file...] [USES path...])
#
# Makes a library of the current folder's .cpp files, and of any further SOURCES. For the PATH
# excess/place it is called bfly-excess-place, and its headers are included as
# "excess/place/File.h". They are reached through links that only its users have on their path, so
# an include that the architecture forbids does not compile.
function(bfly_add_library path)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  string(REPLACE / - name ${path})

  set(links ${PROJECT_BINARY_DIR}/include/${name})
  file(REMOVE_RECURSE ${links})
  file(MAKE_DIRECTORY ${links}/${path})
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h)
  foreach(header ${headers})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${header} ${links}/${path}/${header} SYMBOLIC)
  endforeach()

  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(bfly-${name} STATIC ${sources} ${ARG_SOURCES})
  target_include_directories(bfly-${name} PUBLIC ${links})
  list(TRANSFORM ARG_USES REPLACE / -)
  list(TRANSFORM ARG_USES PREPEND bfly-)
  target_link_libraries(bfly-${name} PUBLIC bfly-llvm bfly-host ${ARG_USES})
  bfly_enable_warnings(bfly-${name})
endfunction()
