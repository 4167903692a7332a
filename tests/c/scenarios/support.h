// What the scenarios share. The program runs the one that its argument names.
#include "../threading.h"

#define nil ((arc_id)0)
#define PRECISE __attribute__((objc_precise_lifetime))
#define NOINLINE __attribute__((noinline))

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
// Checks, and forgets, the names of the objects that have died since the last time.
#define DIED(names) check_deaths(__FILE__, __LINE__, names)

#define SCENARIO(name)                                                                   \
  static void name(void);                                                                \
  __attribute__((constructor)) static void add_##name(void) { add_scenario(#name, name); } \
  static void name(void)

void add_scenario(const char *name, void (*run)(void));
_Noreturn void fail(const char *file, int line, const char *what);
void check_deaths(const char *file, int line, const char *names);

// An object of the class "Named", whose copy is called "copy".
arc_id make(const char *name) ARC_RETURNS_RETAINED;
arc_id make_with_hook(const char *name, void (*hook)(void *object)) ARC_RETURNS_RETAINED;
// An object of a new class that has no payload and no callbacks.
arc_id make_plain(const char *class_name, uint32_t threading) ARC_RETURNS_RETAINED;
