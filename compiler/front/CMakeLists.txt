bfly_add_library(front
  SOURCES Butterflies.cpp Constants.cpp Elaborate.cpp Expressions.cpp Kernels.cpp Levels.cpp
          Rings.cpp Routines.cpp Rules.cpp Scope.cpp
          Template.cpp Transforms.cpp Types.cpp
  USES dsl ir)
