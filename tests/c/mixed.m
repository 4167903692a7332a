// The Objective-C half of the program in mixed.rs.
#include "arc_runtime.h"

static id kept;
static __weak id watched;

void keep(id object) { kept = object; }
void watch(id object) { watched = object; }
bool is_watching(void) { return watched != (id)0; }

void within_a_pool(void (*work)(void)) {
  @autoreleasepool {
    work();
  }
}
