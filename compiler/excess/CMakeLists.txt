# Fits a Network into words. A value has an excess of E if it may be as large as E q.

add_subdirectory(ranges)
add_subdirectory(bound)
add_subdirectory(place)
add_subdirectory(explain)
