kakomi_library(store PUBLIC Kakomi::match)
