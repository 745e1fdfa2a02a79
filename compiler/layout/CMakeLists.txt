bfly_add_library(layout
  SOURCES Block.cpp Convolution.cpp Lanes.cpp Layout.cpp Passes.cpp Steps.cpp
  USES ir target)
