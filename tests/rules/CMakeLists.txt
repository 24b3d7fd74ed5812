kakomi_test(rules LIBRARIES Kakomi::tool rapidcheck PROGRAMS kakomi-tool)
