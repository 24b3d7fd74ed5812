kakomi_library(rules PUBLIC Kakomi::grid)
