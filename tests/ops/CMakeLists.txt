kakomi_test(ops LIBRARIES Kakomi::ops)
