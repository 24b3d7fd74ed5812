kakomi_library(bots PUBLIC Kakomi::sync Kakomi::nav)
