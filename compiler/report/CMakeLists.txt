bfly_add_library(report SOURCES Findings.cpp Json.cpp Report.cpp Text.cpp USES ir)
