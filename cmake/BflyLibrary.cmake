# How bfly's own code is built: warnings, and one library for each folder.

function(bfly_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra $<$<BOOL:${BFLY_WERROR}>:-Werror>)
  # GCC 12 sees an overlap wherever a short literal is added to a string.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
endfunction()

# bfly_add_library(NAME SOURCES file... [USES library...])
#
# Makes bfly-NAME from the current folder. Its headers are reached as "NAME/File.h"
# through a link that only its users have on their path, so an include that the
# architecture forbids does not compile.
function(bfly_add_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  set(headers ${PROJECT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)

  add_library(bfly-${name} STATIC ${ARG_SOURCES})
  target_include_directories(bfly-${name} PUBLIC ${headers})
  list(TRANSFORM ARG_USES PREPEND bfly-)
  target_link_libraries(bfly-${name} PUBLIC bfly-llvm ${ARG_USES})
  bfly_enable_warnings(bfly-${name})
endfunction()
