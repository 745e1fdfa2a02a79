bfly_add_library(plan
  SOURCES Planner.cpp
  USES emit excess front layout)
