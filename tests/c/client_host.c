// Gives client.m its objects.
#include <stdio.h>

#include "threading.h"

static void announce(arc_id object, void *payload) {
  (void)object;
  printf("dealloc %s\n", *(const char **)payload);
  fflush(stdout);
}

arc_id make(const char *name) {
  static const arc_class *named;
  if (!named) named = arc_class_new("Named", sizeof name, chosen_threading(), announce, NULL);
  arc_id object = arc_object_new(named);
  *(const char **)arc_object_payload(object) = name;
  return object;
}
