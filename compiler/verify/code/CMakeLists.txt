# From machine code to the verifier's own form: reads the files and the claims, and traces each
# function that is claimed.

bfly_add_library(verify/code USES verify/import)
