bfly_add_library(target SOURCES Core.cpp Shuffles.cpp Target.cpp USES ir)
