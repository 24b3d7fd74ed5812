kakomi_library(store
  PUBLIC Kakomi::match
  PRIVATE SQLite::SQLite3 Threads::Threads ZLIB::ZLIB zstd::libzstd_shared)
