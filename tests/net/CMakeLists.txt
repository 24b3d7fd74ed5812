kakomi_test(net LIBRARIES heap_counter Kakomi::net sim_kit)
