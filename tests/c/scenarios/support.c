#include "support.h"

#include <stdio.h>

enum { MAX_SCENARIOS = 64 };

static struct {
  const char *name;
  void (*run)(void);
} scenarios[MAX_SCENARIOS];
static size_t scenario_count;

struct named {
  const char *name;
  void (*hook)(void *object);
};
static const arc_class *named_class;
static char deaths[256];

void add_scenario(const char *name, void (*run)(void)) {
  CHECK(scenario_count < MAX_SCENARIOS);
  scenarios[scenario_count].name = name;
  scenarios[scenario_count++].run = run;
}

void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _Exit(1);
}

void check_deaths(const char *file, int line, const char *names) {
  if (strcmp(deaths, names) != 0) {
    fprintf(stderr, "died: \"%s\"\n", deaths);
    fail(file, line, names);
  }
  deaths[0] = 0;
}

static void note_death(arc_id object, void *payload) {
  struct named *named = payload;
  size_t used = strlen(deaths);
  snprintf(deaths + used, sizeof deaths - used, "%s%s", used ? " " : "", named->name);
  if (named->hook) named->hook(object);
}

static arc_id copy_named(arc_id original) {
  CHECK(arc_object_class(original) == named_class);
  return make("copy");
}

arc_id make_with_hook(const char *name, void (*hook)(void *object)) {
  arc_id object = arc_object_new(named_class);
  *(struct named *)arc_object_payload(object) = (struct named){name, hook};
  return object;
}

arc_id make(const char *name) { return make_with_hook(name, NULL); }

arc_id make_plain(const char *class_name, uint32_t threading) {
  return arc_object_new(arc_class_new(class_name, 0, threading, NULL, NULL));
}

// With no argument it runs every scenario that is not meant to abort.
int main(int argc, char **argv) {
  named_class =
      arc_class_new("Named", sizeof(struct named), chosen_threading(), note_death, copy_named);
  for (size_t i = 0; i < scenario_count; i++) {
    const char *name = scenarios[i].name;
    if (argc > 1 ? strcmp(name, argv[1]) != 0 : strncmp(name, "fatal_", 6) == 0) continue;
    scenarios[i].run();
    DIED("");
    CHECK(arc_pending_releases() == 0);
    printf("passed %s\n", name);
  }
  return 0;
}
