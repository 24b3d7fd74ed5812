#include "kakomi/cli/run_sim.h"

int main(int argc, char** argv) { return kakomi::RunSim(argc, argv); }
