bfly_add_library(source SOURCES Sources.cpp SourceError.cpp)
