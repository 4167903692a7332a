#include "returns.h"

NOINLINE id fresh(const char *name) { return make(name); }

void peek(void) {
  PRECISE id object = current();
  CHECK(object != nil);
}

void peek_beside(const void *unused) {
  (void)unused;
  peek();
}

void *own_current(void) { return (__bridge_retained void *)current(); }

SCENARIO(an_arc_caller_takes_every_result_of_a_loop) {
  @autoreleasepool {
    for (volatile int round = 0; round < 3; round++) {
      { PRECISE __attribute__((unused)) id object = fresh("taken"); }
      DIED("taken");
    }
  }
}

SCENARIO(an_arc_caller_takes_an_associated_value) {
  PRECISE id owner = make_plain("Owner", chosen_threading());
  objc_setAssociatedObject(owner, NULL, make("value"), OBJC_ASSOCIATION_RETAIN);
  { PRECISE __attribute__((unused)) id value = objc_getAssociatedObject(owner, NULL); }
  objc_removeAssociatedObjects(owner);
  DIED("value");
}
