kakomi_benchmark(bots Kakomi::tool)
