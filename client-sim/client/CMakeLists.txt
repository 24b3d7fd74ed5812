kakomi_library(client PUBLIC Kakomi::bots PRIVATE Boost::headers OpenSSL::SSL Threads::Threads)
