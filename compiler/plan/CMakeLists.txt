bfly_add_library(plan
  SOURCES Lifting.cpp Moduli.cpp Planner.cpp Primes.cpp Products.cpp Routes.cpp Tactics.cpp
  USES emit excess front layout)
