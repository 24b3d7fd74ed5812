kakomi_library(client PUBLIC Kakomi::bots)
