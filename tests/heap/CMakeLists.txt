# Linking this replaces a program's operator new, so it is no part of test_support.
add_library(heap_counter OBJECT heap_counter.cc)
target_include_directories(heap_counter PRIVATE ${PROJECT_SOURCE_DIR})
