# Plans and audits as text and JSON. It only shows what it is given.

bfly_add_library(report USES ir)

add_subdirectory(html)
