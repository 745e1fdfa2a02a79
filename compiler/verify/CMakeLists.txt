# The verifier. It shares no code with the rest of the compiler, since one shared mistake could both
# drop a reduction and approve that. docs/soundness.md has the order to read it in.

bfly_add_library(verify USES verify/code verify/judge)

add_subdirectory(spec)
add_subdirectory(routine)
add_subdirectory(machine)
add_subdirectory(object)
add_subdirectory(trace)
add_subdirectory(isa)
add_subdirectory(import)
add_subdirectory(code)
add_subdirectory(encoding)
add_subdirectory(judge)
add_subdirectory(explore)
