kakomi_test(net LIBRARIES Kakomi::net)
