// Each entry point by hand, including those that Clang does not emit for this target.
#include <stdalign.h>

#include "support.h"

SCENARIO(counts_rise_and_fall_through_the_side_table) {
  enum { MANY = 200000 };
  void *object = make("counted");
  for (int i = 0; i < MANY; i++) CHECK(objc_retain(object) == object);
  CHECK(arc_retain_count(object) == MANY + 1);
  for (int i = 0; i < MANY; i++) objc_release(object);
  DIED("");
  objc_release(object);
  DIED("counted");
}

SCENARIO(a_strong_store_retains_before_it_releases) {
  void *variable = make("first"), *second = make("second");
  objc_storeStrong(&variable, variable);
  DIED("");
  objc_storeStrong(&variable, second);
  DIED("first");
  CHECK(variable == second && arc_retain_count(second) == 2);
  objc_release(second);
  objc_storeStrong(&variable, nil);
  DIED("second");
}

// Whether plain C hands off depends on the instructions that it compiles to; the counts add up
// either way.
SCENARIO(offers_and_claims_by_hand_balance) {
  void *pool = objc_autoreleasePoolPush(), *held = make("held");
  void *claimed = objc_claimAutoreleasedReturnValue(objc_autoreleaseReturnValue(make("claimed")));
  CHECK(objc_retainAutoreleasedReturnValue(objc_retainAutoreleaseReturnValue(held)) == held);
  objc_unsafeClaimAutoreleasedReturnValue(objc_autoreleaseReturnValue(make("ignored")));
  objc_autoreleasePoolPop(pool);
  DIED("ignored");
  CHECK(arc_retain_count(claimed) == 1 && arc_retain_count(held) == 2);
  objc_release(claimed);
  objc_release(held);
  DIED("claimed");

  pool = objc_autoreleasePoolPush();
  objc_autoreleaseReturnValue(make("unclaimed"));
  CHECK(objc_unsafeClaimAutoreleasedReturnValue(held) == held && arc_retain_count(held) == 1);
  CHECK(objc_retainAutorelease(held) == held && arc_pending_releases() == 2);
  objc_release(held);
  DIED("");
  objc_autoreleasePoolPop(pool);
  DIED("held unclaimed");
}

SCENARIO(weak_variables_copy_move_and_load) {
  void *object = make("target"), *first = (void *)0x5a5a, *copy = first, *moved = first;
  CHECK(objc_initWeak(&first, object) == object);
  objc_copyWeak(&copy, &first);
  objc_moveWeak(&moved, &first);
  CHECK(objc_loadWeakRetained(&first) == nil && arc_retain_count(object) == 1);

  void *pool = objc_autoreleasePoolPush();
  CHECK(objc_loadWeak(&copy) == object && objc_loadWeak(&moved) == object);
  objc_release(object);
  DIED("");
  objc_autoreleasePoolPop(pool);
  DIED("target");
  CHECK(objc_loadWeak(&copy) == nil && objc_loadWeakRetained(&moved) == nil);
  objc_destroyWeak(&first);
  objc_destroyWeak(&copy);
  objc_destroyWeak(&moved);
}

static void *watcher, *kept;

static void look_at_dying(void *object) {
  void *fresh;
  CHECK(objc_loadWeakRetained(&watcher) == nil);
  CHECK(objc_initWeak(&fresh, object) == nil && objc_storeWeak(&watcher, object) == nil);
  objc_destroyWeak(&fresh);
  kept = objc_retain(object);
}

SCENARIO(a_dying_object_is_stored_as_nil_and_dies_once) {
  void *object = make_with_hook("dying", look_at_dying);
  CHECK(objc_storeWeak(&watcher, object) == object);
  objc_release(object);
  DIED("dying");
  CHECK(kept == object && objc_loadWeakRetained(&watcher) == nil);
  objc_storeStrong(&kept, nil);
}

SCENARIO(nil_and_tagged_values_pass_through_everything) {
  void *values[] = {nil, arc_number_new(-7), arc_text_new("tagged", 6)};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    void *value = values[i], *strong = nil, *weak, *copy;
    CHECK(objc_retain(value) == value && objc_autorelease(value) == value);
    CHECK(objc_retainAutorelease(value) == value && objc_autoreleaseReturnValue(value) == value);
    CHECK(objc_retainAutoreleaseReturnValue(value) == value);
    CHECK(objc_retainAutoreleasedReturnValue(value) == value);
    CHECK(objc_claimAutoreleasedReturnValue(value) == value);
    CHECK(objc_unsafeClaimAutoreleasedReturnValue(value) == value);
    objc_storeStrong(&strong, value);
    CHECK(strong == value && objc_initWeak(&weak, value) == value);
    objc_release(value);
    objc_copyWeak(&copy, &weak);
    CHECK(objc_loadWeak(&copy) == value && objc_storeWeak(&weak, value) == value);
    objc_destroyWeak(&weak);
    objc_destroyWeak(&copy);
    CHECK(arc_retain_count(value) == (value ? SIZE_MAX : 0) && arc_is_tagged(value) == !!value);
    CHECK(!arc_object_payload(value) && !arc_object_class(value));
    CHECK(objc_getAssociatedObject(value, values) == nil);
    objc_setAssociatedObject(value, values, nil, OBJC_ASSOCIATION_RETAIN);
    objc_removeAssociatedObjects(value);
  }
  CHECK(arc_object_new(NULL) == nil);
}

SCENARIO(text_and_numbers_read_back_at_any_size) {
  char buffer[32];
  int64_t value = 0;
  void *small = arc_text_new("hi", 2), *large = arc_text_new("a longer caf\xc3\xa9", 14);
  void *huge = arc_number_new(INT64_MIN);
  CHECK(arc_is_tagged(small) && !arc_is_tagged(large) && !arc_is_tagged(huge));
  CHECK(arc_text_read(small, buffer, sizeof buffer) == 2 && strcmp(buffer, "hi") == 0);
  CHECK(arc_text_read(large, buffer, 15) == 14 && strcmp(buffer, "a longer caf\xc3\xa9") == 0);
  CHECK(arc_text_read(large, buffer, 14) == 14 && strcmp(buffer, "a longer caf") == 0);
  CHECK(arc_text_read(large, NULL, 0) == 14 && arc_text_read(arc_text_new(NULL, 0), NULL, 0) == 0);
  CHECK(arc_text_read(huge, buffer, sizeof buffer) == -1 && arc_text_read(nil, NULL, 0) == -1);
  CHECK(arc_text_new("\xff", 1) == nil);
  CHECK(arc_number_read(arc_number_new(-42), &value) && value == -42);
  CHECK(arc_number_read(huge, &value) && value == INT64_MIN && arc_number_read(huge, NULL));
  CHECK(!arc_number_read(small, &value) && !arc_number_read(nil, &value) && value == INT64_MIN);
  CHECK(!arc_object_payload(large));
  objc_release(large);
  objc_release(huge);
}

SCENARIO(payloads_are_aligned_and_zeroed) {
  const size_t sizes[] = {0, 1, 8, 24, 240, 1 << 16};
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
    const arc_class *bytes = arc_class_new("Bytes", sizes[i], chosen_threading(), NULL, NULL);
    // The second object is likely to get the memory that the first one dirtied.
    for (int round = 0; round < 2; round++) {
      void *object = arc_object_new(bytes);
      unsigned char *payload = arc_object_payload(object);
      CHECK(arc_object_class(object) == bytes && (uintptr_t)payload % alignof(max_align_t) == 0);
      for (size_t at = 0; at < sizes[i]; at++) CHECK(payload[at] == 0);
      memset(payload, 0xff, sizes[i]);
      objc_release(object);
    }
  }
}

static void release_next(arc_id object, void *payload) {
  (void)object;
  objc_release(*(void **)payload);
}

SCENARIO(a_long_chain_dies_in_bounded_stack) {
  const arc_class *link =
      arc_class_new("Link", sizeof(void *), chosen_threading(), release_next, NULL);
  void *head = make("tail");
  for (int i = 0; i < 100000; i++) {
    void *next = head;
    head = arc_object_new(link);
    *(void **)arc_object_payload(head) = next;
  }
  objc_release(head);
  DIED("tail");
}
