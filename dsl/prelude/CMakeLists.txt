# The prelude is compiled in, so that the program needs no file beside it. Each part sees the
# definitions of those before it.
set(parts butterflies.bfly reducers.bfly sums.bfly multipliers.bfly products.bfly
          classic-butterflies.bfly)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
set(BFLY_PRELUDE "")
foreach(part ${parts})
  file(READ ${part} text)
  string(APPEND BFLY_PRELUDE "${text}")
endforeach()
configure_file(Prelude.cpp.in ${generated}/Prelude.cpp @ONLY)
