#pragma once

// Compiles a loop once more for each newer kind of x86 processor; the program takes the best one when it starts.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CAIRN_WIDE_VECTORS __attribute__((target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")))
#else
#define CAIRN_WIDE_VECTORS
#endif
