// What the ARC half and the plain C half of the scenarios on +0 returns call of each other.
#include "support.h"

// ARC code. `fresh` returns a new object at +0, and the others take and drop `current()`.
arc_id fresh(const char *name);
void peek(void);
void peek_beside(const void *unused);
// Returns `current()` at +1. On aarch64 its claim is a tail call.
void *own_current(void);

// Plain C: returns the pointer that it was last given, and does no counting.
arc_id current(void);
