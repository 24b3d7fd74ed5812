kakomi_library(map PUBLIC Kakomi::grid)
