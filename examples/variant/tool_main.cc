#include "kakomi/tool/run_tool.h"
#include "wilt_rules.h"

int main(int argc, char** argv) { return kakomi::RunTool(argc, argv, {wilt::WiltRuleSet()}); }
