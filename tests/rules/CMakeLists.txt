kakomi_test(rules LIBRARIES heap_counter Kakomi::tool rapidcheck PROGRAMS kakomi-tool)
