#include "support.h"

static char key, other_key;

NOINLINE static bool holds(id owner, const void *under, id value) {
  @autoreleasepool {
    return objc_getAssociatedObject(owner, under) == value;
  }
}

SCENARIO(retained_values_go_when_replaced_removed_or_orphaned) {
  {
    PRECISE id owner = make("owner");
    objc_setAssociatedObject(owner, &key, make("first"), OBJC_ASSOCIATION_RETAIN);
    objc_setAssociatedObject(owner, &key, make("second"), OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    DIED("first");
    CHECK(!holds(owner, &key, nil) && holds(owner, &other_key, nil));
    objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_ASSIGN);
    DIED("second");
    objc_setAssociatedObject(owner, &key, make("third"), OBJC_ASSOCIATION_RETAIN);
    objc_removeAssociatedObjects(owner);
    DIED("third");
    objc_setAssociatedObject(owner, &key, make("last"), OBJC_ASSOCIATION_RETAIN);
  }
  DIED("owner last");
}

SCENARIO(an_assigned_value_is_held_weakly) {
  PRECISE id owner = make_plain("Owner", chosen_threading());
  {
    PRECISE id value = make("assigned");
    objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_ASSIGN);
    CHECK(holds(owner, &key, value));
  }
  DIED("assigned");
  CHECK(holds(owner, &key, nil));
}

SCENARIO(copy_policies_store_the_copy) {
  PRECISE id owner = make_plain("Owner", chosen_threading());
  objc_setAssociatedObject(owner, &key, make("original"), OBJC_ASSOCIATION_COPY);
  DIED("original");
  id own_copies[] = {arc_text_new("too long to be tagged", 21), arc_number_new(INT64_MAX),
                     arc_number_new(1)};
  for (size_t i = 0; i < sizeof own_copies / sizeof *own_copies; i++) {
    objc_setAssociatedObject(owner, &key, own_copies[i], OBJC_ASSOCIATION_COPY_NONATOMIC);
    CHECK(holds(owner, &key, own_copies[i]));
  }
  DIED("copy");
}

SCENARIO(integers_are_keys_and_tagged_values_are_owners) {
  id owner = arc_number_new(5);
  for (intptr_t n = -16; n <= 16; n++) {
    objc_setAssociatedObject(owner, (void *)n, arc_number_new(n), OBJC_ASSOCIATION_RETAIN);
  }
  for (intptr_t n = -16; n <= 16; n++) CHECK(holds(owner, (void *)n, arc_number_new(n)));
  objc_removeAssociatedObjects(owner);
  CHECK(holds(owner, NULL, nil));
}
