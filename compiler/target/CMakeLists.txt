bfly_add_library(target SOURCES Target.cpp USES ir)
