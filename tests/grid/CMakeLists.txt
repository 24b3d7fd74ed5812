kakomi_test(grid LIBRARIES Kakomi::grid)
