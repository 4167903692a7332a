#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "support.h"

enum { THREADS = 4, LIVE = 0x11fe };

static const arc_class *counted;
static atomic_long born, died;
static __weak id shared;
static id owner;

static void count_death(arc_id object, void *payload) {
  (void)object;
  CHECK(*(int *)payload == LIVE);
  *(int *)payload = 0;
  died++;
}

static id make_counted(void) ARC_RETURNS_RETAINED;
static id make_counted(void) {
  id object = arc_object_new(counted);
  *(int *)arc_object_payload(object) = LIVE;
  born++;
  return object;
}

static void check_whole(PRECISE id object) {
  CHECK(!object || arc_is_tagged(object) || *(int *)arc_object_payload(object) == LIVE);
}

static long rounds(void) {
  const char *scale = getenv("ARC_TEST_SCALE");
  return (long)(40000 * (scale ? atof(scale) : 1));
}

static void on_threads(uint32_t threading, void *(*work)(void *)) {
  pthread_t threads[THREADS];
  counted = arc_class_new("Counted", sizeof(int), threading, count_death, NULL);
  born = died = 0;
  for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);
  for (int i = 0; i < THREADS; i++) CHECK(pthread_join(threads[i], NULL) == 0);
}

static void *store_load_and_release(void *unused) {
  for (long round = rounds(); round > 0; round--) {
    PRECISE id object = round % 7 == 0 ? arc_number_new(round) : make_counted();
    shared = round % 11 == 0 ? nil : object;
    if (round % 64 == 0) sched_yield();
    __weak id copy = shared;
    check_whole(copy);
    object = nil;
    check_whole(shared);
  }
  return unused;
}

SCENARIO(weak_loads_race_stores_and_last_releases) {
  on_threads(ARC_ATOMIC, store_load_and_release);
  CHECK(born > 0 && died == born);
  shared = nil;
}

static atomic_bool has_a_maker;
static atomic_int has_loaded;

static void *outlive_the_maker(void *unused) {
  if (!atomic_exchange(&has_a_maker, true)) {
    PRECISE id object = make_counted();
    shared = object;
    while (has_loaded < THREADS - 1) sched_yield();
    return unused;
  }
  while (!shared) sched_yield();
  for (long round = rounds(); round > 0; round--) CHECK(shared != nil);
  has_loaded++;
  while (shared) sched_yield();
  return unused;
}

SCENARIO(an_object_that_every_thread_loads_dies_once) {
  on_threads(ARC_ATOMIC, outlive_the_maker);
  CHECK(born == 1 && died == 1 && shared == nil);
}

static void *set_and_get(void *unused) {
  for (long round = rounds() / 4; round > 0; round--) {
    @autoreleasepool {
      objc_setAssociatedObject(owner, &born, make_counted(), OBJC_ASSOCIATION_RETAIN);
      check_whole(objc_getAssociatedObject(owner, &born));
    }
  }
  return unused;
}

SCENARIO(threads_replace_one_association) {
  owner = make_plain("Owner", ARC_ATOMIC);
  on_threads(ARC_ATOMIC, set_and_get);
  CHECK(died == born - 1);
  owner = nil;
  CHECK(died == born);
}

static long total;

static long add_under_lock(int depth) {
  @synchronized(owner) {
    if (depth > 0) return add_under_lock(depth - 1);
    long seen = total;
    if (seen % 64 == 0) sched_yield();
    return total = seen + 1;
  }
}

static void *add_in_turn(void *unused) {
  for (long round = rounds() / 4; round > 0; round--) add_under_lock(2);
  return unused;
}

SCENARIO(synchronized_excludes_other_threads_and_lets_its_own_back_in) {
  owner = make_plain("Owner", ARC_ATOMIC);
  on_threads(ARC_ATOMIC, add_in_turn);
  owner = nil;
  CHECK(add_under_lock(1) == rounds() / 4 * THREADS + 1);
}

static void *leave_work_behind(void *unused) {
  objc_autorelease((__bridge_retained void *)make_counted());
  (void)objc_autoreleasePoolPush();
  objc_autorelease((__bridge_retained void *)make_counted());
  objc_autoreleaseReturnValue((__bridge_retained void *)make_counted());
  CHECK(arc_pending_releases() == 3);
  return unused;
}

SCENARIO(the_end_of_a_thread_drains_its_pools_and_its_offer) {
  on_threads(chosen_threading(), leave_work_behind);
  CHECK(died == 3 * THREADS);
}
