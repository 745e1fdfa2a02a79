bfly_add_library(source SOURCES Characters.cpp Sources.cpp SourceError.cpp)
