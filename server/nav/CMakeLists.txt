kakomi_library(nav PUBLIC Kakomi::map)
