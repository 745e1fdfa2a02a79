# The search over whole kernels. It runs layout, placement and a quick schedule on each candidate,
# and keeps the best.

bfly_add_library(plan USES front layout excess/place codegen)
