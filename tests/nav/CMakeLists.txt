kakomi_test(nav LIBRARIES Kakomi::nav)
