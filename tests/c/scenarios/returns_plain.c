// A +0 result that plain C was given lives until the pop, though ARC code meets the object again.
#include "returns.h"

static void *kept;

arc_id current(void) { return kept; }

static void pop_expecting(void *pool, const char *names) {
  DIED("");
  objc_autoreleasePoolPop(pool);
  DIED(names);
}

SCENARIO(a_later_call_does_not_claim_what_plain_c_was_given) {
  void *pool = objc_autoreleasePoolPush();
  for (volatile int round = 0; round < 3; round++) {
    kept = fresh("kept");
    peek();
  }
  pop_expecting(pool, "kept kept kept");
}

SCENARIO(nor_does_a_claim_that_is_a_tail_call) {
  void *pool = objc_autoreleasePoolPush();
  kept = fresh("kept");
  objc_release(own_current());
  pop_expecting(pool, "kept");
}

NOINLINE void keep_and_peek(void *object) {
  kept = object;
  peek_beside(object);
}

// On x86-64 these are the instructions of a claim, with another function as their target.
SCENARIO(nor_does_a_function_that_the_result_is_passed_to) {
  void *pool = objc_autoreleasePoolPush();
  for (volatile int round = 0; round < 2; round++) keep_and_peek(fresh("passed"));
  pop_expecting(pool, "passed passed");
}

SCENARIO(an_associated_value_that_plain_c_read_outlasts_its_removal) {
  void *pool = objc_autoreleasePoolPush(), *owner = make_plain("Owner", chosen_threading());
  void *value = make("value");
  objc_setAssociatedObject(owner, NULL, value, OBJC_ASSOCIATION_RETAIN);
  objc_release(value);
  kept = objc_getAssociatedObject(owner, NULL);
  peek();
  objc_release(owner);
  pop_expecting(pool, "value");
}
