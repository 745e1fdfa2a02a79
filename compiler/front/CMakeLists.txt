bfly_add_library(front
  SOURCES Butterflies.cpp Constants.cpp Elaborate.cpp Kernels.cpp Routines.cpp Rules.cpp Scope.cpp
          Template.cpp Transforms.cpp
  USES dsl ir)
