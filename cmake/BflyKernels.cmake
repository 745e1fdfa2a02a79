# For bfly_add_kernels: sets whichever of ARG_TARGET, ARG_TRIPLE and ARG_FORMAT its caller has left
# open, to suit the machine that the project is built for.
macro(_bfly_suit_the_machine)
  set(architecture "")
  set(machine "${CMAKE_SYSTEM_PROCESSOR}")
  if(ARG_TRIPLE)
    set(machine "${ARG_TRIPLE}")
  elseif(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(machine "${CMAKE_OSX_ARCHITECTURES}")
  elseif(CMAKE_SIZEOF_VOID_P LESS 8
         OR NOT CMAKE_SYSTEM_NAME MATCHES "Linux|Android|BSD|DragonFly|Darwin|Windows")
    set(machine "")
  endif()
  string(TOLOWER "${machine}" machine)

  if(machine MATCHES "^(x86_64|amd64)(-|$)")
    set(usual avx2)
    set(architecture x86_64)
  elseif(machine MATCHES "^(aarch64|arm64)(-|$)" AND NOT WIN32)
    set(usual neon)
    set(architecture arm64)
  elseif(NOT ARG_FORMAT AND NOT ARG_TARGET AND NOT ARG_TRIPLE)
    set(ARG_FORMAT c)
    if(CMAKE_SIZEOF_VOID_P LESS 8)
      set(ARG_TARGET scalar)
    endif()
  endif()

  if(architecture AND NOT ARG_FORMAT STREQUAL "c")
    if(NOT ARG_TARGET)
      set(ARG_TARGET ${usual})
    endif()
    if(NOT ARG_TRIPLE AND APPLE)
      set(ARG_TRIPLE ${architecture}-apple-macosx)
    elseif(NOT ARG_TRIPLE AND MINGW)
      set(ARG_TRIPLE x86_64-pc-windows-gnu)
    elseif(NOT ARG_TRIPLE AND WIN32)
      set(ARG_TRIPLE x86_64-pc-windows-msvc)
    endif()
  endif()
endmacro()

# bfly_add_kernels(NAME SOURCES file.bfly...
#                  [TARGET avx2|avx512|neon|portable|scalar|dispatch] [CPU name] [TRIPLE triple]
#                  [FORMAT object|c] [OPTIONS option...] [DEPENDS file...])
#
# Makes the static library NAME from butterfly programs, each compiled and proved as part of the
# build. Whatever links NAME can include "file.h" for each file.bfly.
#
# Unless it is told otherwise, it writes AVX2 for x86-64, NEON for AArch64, and C for the rest.
# FORMAT c has the project's own C compiler build portable code. OPTIONS go to `bfly compile` as
# they are, and DEPENDS names any other files that should have it run again.
function(bfly_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "TARGET;CPU;TRIPLE;FORMAT" "SOURCES;OPTIONS;DEPENDS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bfly_add_kernels: no keyword comes before '${ARG_UNPARSED_ARGUMENTS}'")
  elseif(ARG_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "bfly_add_kernels: ${ARG_KEYWORDS_MISSING_VALUES} lacks a value")
  elseif(NOT ARG_SOURCES)
    message(FATAL_ERROR "bfly_add_kernels: name at least one program after SOURCES")
  endif()

  if(NOT ARG_OPTIONS MATCHES "(^|;)--(target|triple|tuning)")
    _bfly_suit_the_machine()
  endif()
  if(NOT ARG_FORMAT OR ARG_FORMAT STREQUAL "object")
    set(suffix .o)
  elseif(NOT ARG_FORMAT STREQUAL "c")
    message(FATAL_ERROR "bfly_add_kernels: FORMAT is object or c, not '${ARG_FORMAT}'")
  elseif(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "bfly_add_kernels: FORMAT c needs C among the project's languages")
  else()
    set(suffix .c)
    if(NOT ARG_TARGET)
      set(ARG_TARGET portable)
    endif()
  endif()

  foreach(keyword TARGET CPU TRIPLE)
    if(ARG_${keyword})
      string(TOLOWER --${keyword} option)
      list(APPEND ARG_OPTIONS ${option} ${ARG_${keyword}})
    endif()
  endforeach()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.bfly)
  file(MAKE_DIRECTORY ${folder})
  set(outputs "")
  set(imports "")
  foreach(source IN LISTS ARG_SOURCES)
    get_filename_component(source ${source} ABSOLUTE)
    get_filename_component(stem ${source} NAME_WLE)
    if(${folder}/${stem}.h IN_LIST outputs)
      message(FATAL_ERROR "bfly_add_kernels: two programs of ${name} would both make ${stem}.h")
    endif()
    # Before 3.20, only some generators could read that list of files.
    if(POLICY CMP0116)
      cmake_policy(SET CMP0116 NEW)
      set(imports DEPFILE ${folder}/${stem}.d)
    endif()
    add_custom_command(
      OUTPUT ${folder}/${stem}${suffix} ${folder}/${stem}.h
      COMMAND bfly::bfly compile ${source} ${ARG_OPTIONS}
              -o ${folder}/${stem}${suffix} -o ${folder}/${stem}.h --depfile ${folder}/${stem}.d
      DEPENDS $<TARGET_FILE:bfly::bfly> ${source} ${ARG_DEPENDS}
      ${imports}
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
      COMMENT "Compiling the kernels of ${stem}.bfly"
      VERBATIM)
    list(APPEND outputs ${folder}/${stem}${suffix} ${folder}/${stem}.h)
  endforeach()

  add_library(${name} STATIC ${outputs})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${folder}>)
  # Objects alone tell CMake no language to archive them with.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON LINKER_LANGUAGE CXX)
  if(CMAKE_C_COMPILER_LOADED)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  endif()
endfunction()
