#include "kakomi/server/run_server.h"
#include "wilt_rules.h"

int main(int argc, char** argv) { return kakomi::RunServer(argc, argv, {wilt::WiltRuleSet()}); }
