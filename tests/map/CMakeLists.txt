kakomi_test(map LIBRARIES Kakomi::map ZLIB::ZLIB zstd::libzstd_shared)
