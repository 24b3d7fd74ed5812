kakomi_library(sync PUBLIC Kakomi::rules Kakomi::proto PRIVATE ZLIB::ZLIB)
