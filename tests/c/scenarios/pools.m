#include "support.h"

enum { SLOTS_PER_PAGE = 505 };

static const arc_class *numbered;
// Volatile, because the optimiser assumes that a pop or a release calls nothing in this file.
static volatile int alive;

// The object that dies must be the newest that is left.
static void expect_newest(arc_id object, void *payload) {
  (void)object;
  CHECK(*(int *)payload == alive--);
}

NOINLINE static void produce(__autoreleasing id *out) {
  *out = arc_object_new(numbered);
  *(int *)arc_object_payload(*out) = ++alive;
}

// Its address is hidden, or the optimiser turns the autorelease into a release.
static void (*volatile produce_opaquely)(__autoreleasing id *) = produce;

static void fill(int objects) {
  for (__autoreleasing id object; objects > 0; objects--) produce_opaquely(&object);
}

SCENARIO(pools_start_and_end_on_either_side_of_a_page_boundary) {
  numbered = arc_class_new("Numbered", sizeof(int), chosen_threading(), expect_newest, NULL);
  const int inner_sizes[] = {0, 1, SLOTS_PER_PAGE - 1, SLOTS_PER_PAGE, 2 * SLOTS_PER_PAGE + 1};
  for (int outer = SLOTS_PER_PAGE - 3; outer <= SLOTS_PER_PAGE + 1; outer++) {
    @autoreleasepool {
      fill(outer);
      for (size_t i = 0; i < sizeof inner_sizes / sizeof *inner_sizes; i++) {
        @autoreleasepool {
          fill(inner_sizes[i]);
          CHECK(arc_pending_releases() == (size_t)(outer + inner_sizes[i]));
        }
        CHECK(alive == outer);
      }
    }
    CHECK(alive == 0);
  }
}

static void pool(id object) { objc_autorelease((__bridge_retained void *)object); }

SCENARIO(popping_an_outer_token_drains_the_pools_inside_it) {
  void *outer = objc_autoreleasePoolPush();
  pool(make("outer"));
  (void)objc_autoreleasePoolPush();
  pool(make("inner"));
  objc_autoreleasePoolPop(outer);
  DIED("inner outer");
}

static void autorelease_another(void *dying) {
  (void)dying;
  pool(make("late"));
}

SCENARIO(what_a_destructor_autoreleases_drains_with_the_same_pool) {
  @autoreleasepool {
    pool(make("first"));
    pool(make_with_hook("second", autorelease_another));
  }
  DIED("second late first");
}

SCENARIO(the_dump_names_classes) {
  @autoreleasepool {
    pool(make_plain("Two\nLines", chosen_threading()));
    _objc_autoreleasePoolPrint();
  }
}
