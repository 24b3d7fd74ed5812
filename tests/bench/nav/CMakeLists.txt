kakomi_benchmark(nav_paths Kakomi::nav Boost::headers)
kakomi_benchmark(nav_build Kakomi::nav)
