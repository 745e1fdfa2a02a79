# Tests that take bfly as a user does: installed, packaged, or fetched into another project.

if(NOT BFLY_INSTALL)
  return()
endif()

# The fetched copy is built as this one was, so that a compiler cache already holds every object.
string(TOUPPER "${CMAKE_BUILD_TYPE}" type)
set(same_build "")
foreach(variable CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS
                 CMAKE_CXX_FLAGS_${type} BFLY_WERROR LLVM_DIR)
  list(APPEND same_build "-D${variable}=${${variable}}")
endforeach()

foreach(case Tree CMake Options Imports Rust Make Cargo Cross Msvc Deb Fetch)
  add_test(NAME Install.${case}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${case} ${PROJECT_BINARY_DIR} ${same_build})
endforeach()
# Installing writes a manifest into the build tree.
set_tests_properties(Install.Tree Install.Deb PROPERTIES RESOURCE_LOCK manifest)
set_tests_properties(Install.Tree PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(Install.CMake Install.Options Install.Imports Install.Rust Install.Make
                     Install.Cargo Install.Cross Install.Msvc PROPERTIES FIXTURES_REQUIRED installed)
