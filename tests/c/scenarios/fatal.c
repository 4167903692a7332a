// Mistakes that must abort with a message.
#include <pthread.h>

#include "support.h"

static char key;

// The outermost pool has a token that is always accepted.
static void *push_inner_pool(void) {
  (void)objc_autoreleasePoolPush();
  return objc_autoreleasePoolPush();
}

static void *pop(void *token) {
  objc_autoreleasePoolPop(token);
  return NULL;
}

SCENARIO(fatal_stale_token) {
  void *token = push_inner_pool();
  pop(token);
  pop(token);
}

SCENARIO(fatal_made_up_token) {
  push_inner_pool();
  pop(&key);
}

SCENARIO(fatal_token_of_another_thread) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, pop, push_inner_pool()) == 0);
  pthread_join(thread, NULL);
}

SCENARIO(fatal_corrupt_page) {
  void *token = push_inner_pool();
  memset((void *)((uintptr_t)token & ~(uintptr_t)4095), 0, 4);
  pop(token);
}

SCENARIO(fatal_unknown_policy) { objc_setAssociatedObject(make("owner"), &key, nil, 2); }

SCENARIO(fatal_nil_owner) {
  objc_setAssociatedObject(nil, &key, make("value"), OBJC_ASSOCIATION_RETAIN);
}

SCENARIO(fatal_reserved_key) {
  objc_getAssociatedObject(make("owner"), (void *)(uintptr_t)0x8000000000001001);
}

SCENARIO(fatal_no_copier) {
  arc_id value = make_plain("Socket", ARC_ATOMIC);
  objc_setAssociatedObject(make("owner"), &key, value, OBJC_ASSOCIATION_COPY);
}

SCENARIO(fatal_confined_value) {
  arc_id owner = make_plain("Shared", ARC_ATOMIC), value = make_plain("Local", ARC_CONFINED);
  objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_ASSIGN);
}

SCENARIO(fatal_oversized_payload) { arc_class_new("Huge", SIZE_MAX - 3, ARC_ATOMIC, NULL, NULL); }

SCENARIO(fatal_unknown_threading) { make_plain("Odd", 7); }

SCENARIO(fatal_null_name) { make_plain(NULL, ARC_ATOMIC); }
