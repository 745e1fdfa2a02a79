file(READ html/report.css style)
file(READ html/report.js script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html/report.css html/report.js)
configure_file(html/Assets.cpp.in Assets.cpp @ONLY)

bfly_add_library(report
  SOURCES Findings.cpp Json.cpp Report.cpp Text.cpp html/Chart.cpp html/Page.cpp
          ${CMAKE_CURRENT_BINARY_DIR}/Assets.cpp
  USES ir)
