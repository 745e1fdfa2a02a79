bfly_add_library(source)
