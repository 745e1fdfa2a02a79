# Proves what one short computation on a few words gives: its range, and its value mod q.

bfly_add_library(verify/routine USES verify/spec)
