#include <stdlib.h>
#include <string.h>

#include "arc_runtime.h"

// Each program runs once with confined objects and once with atomic ones.
static inline uint32_t chosen_threading(void) {
  const char *threading = getenv("ARC_TEST_THREADING");
  return threading && strcmp(threading, "atomic") == 0 ? ARC_ATOMIC : ARC_CONFINED;
}
