// Is compiled as C, C++, Objective-C and Objective-C++, and exits with zero.
#include "arc_runtime.h"

static volatile int deaths;

static void count_death(arc_id object, void *payload) {
  if (arc_object_payload(object) == payload) deaths = deaths + 1;
}

static arc_id duplicate(arc_id object) ARC_RETURNS_RETAINED;
static arc_id duplicate(arc_id object) { return arc_object_new(arc_object_class(object)); }

int main(void) {
  const arc_class *thing = arc_class_new("Thing", 0, ARC_ATOMIC, count_death, duplicate);
  {
    arc_id object = arc_object_new(thing);
    objc_setAssociatedObject(object, thing, object, OBJC_ASSOCIATION_COPY);
#ifndef __OBJC__
    objc_release(object);
#endif
  }
  return deaths != 2;
}
