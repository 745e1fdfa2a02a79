# Tests that the manual is true: its commands run, and its programs compile.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(run_docs Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_docs.py $<TARGET_FILE:bfly>)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${PROJECT_SOURCE_DIR}/README.md ${pages})
  get_filename_component(name ${page} NAME_WE)
  add_test(NAME docs.${name} COMMAND ${run_docs} ${page})
endforeach()
add_test(NAME docs.help COMMAND ${run_docs} --help-texts)
