kakomi_library(ops PUBLIC Kakomi::net Kakomi::store)
