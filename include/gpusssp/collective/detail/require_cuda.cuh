#pragma once

// After an #error the compiler would go on and bury it under hundreds of others. A missing file
// stops it at once, so the file's name is the message.
#ifndef __CUDACC__
#include <gpusssp collectives are device code, so include them from a .cu file and compile with nvcc>
#endif
