bfly_add_library(layout
  SOURCES Convolution.cpp Dataflow.cpp Expand.cpp Inverses.cpp LaneGraph.cpp Lanes.cpp Layout.cpp
          Loops.cpp Memory.cpp Passes.cpp Products.cpp Rounds.cpp Scales.cpp Shuffles.cpp Steps.cpp
  USES ir target)
