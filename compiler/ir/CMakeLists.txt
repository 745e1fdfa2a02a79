# Plain data that the stages pass on, and ways to print it. It decides nothing.

bfly_add_library(ir USES source)
