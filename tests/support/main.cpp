#define CATCH_CONFIG_RUNNER
#include "support/catch.h"

// NOLINTNEXTLINE(bugprone-exception-escape): terminating is a failed run.
int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
