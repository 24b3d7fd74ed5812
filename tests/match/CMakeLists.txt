kakomi_test(match LIBRARIES sim_kit)
