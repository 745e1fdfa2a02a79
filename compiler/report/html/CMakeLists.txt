# The report as one web page, with its style and its script compiled in.

file(READ report.css style)
file(READ report.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report.css report.js)
configure_file(Assets.cpp.in Assets.cpp @ONLY)

bfly_add_library(report/html SOURCES ${CMAKE_CURRENT_BINARY_DIR}/Assets.cpp USES report)
