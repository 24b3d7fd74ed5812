kakomi_library(net PUBLIC Kakomi::match)
