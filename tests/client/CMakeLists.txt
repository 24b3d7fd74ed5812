kakomi_test(client LIBRARIES Kakomi::client Kakomi::load Kakomi::play Kakomi::match
            PROGRAMS kakomi-sim)
