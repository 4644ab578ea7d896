#pragma once

// CMakeLists.txt reads the project's version from here.
#define LOOPGUARD_VERSION "0.2.0"
