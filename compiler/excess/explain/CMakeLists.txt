# Answers questions about a finished placement: reasons, witnesses, audits, and Scott's model. No
# code depends on its answers.

bfly_add_library(excess/explain USES excess/place)
