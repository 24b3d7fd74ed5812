kakomi_benchmark(checkpoint Kakomi::store sim_kit)
