#include "support.h"

static __weak id global;
// Still name their entries when the program exits.
static __weak id left_dead, left_alive;
static id survivor;

struct Watcher {
  int before;
  __weak id target;
  int after;
};

SCENARIO(a_weak_global_zeroes_and_can_be_used_again) {
  for (int round = 0; round < 3; round++) {
    {
      PRECISE id object = make("global");
      global = object;
      CHECK(global == object);
    }
    DIED("global");
    CHECK(global == nil);
  }
}

SCENARIO(weak_globals_left_set_at_exit_are_no_leak) {
  {
    PRECISE id object = make("dead");
    left_dead = object;
  }
  DIED("dead");
  survivor = make("alive");
  left_alive = survivor;
  CHECK(left_alive == survivor);
}

NOINLINE static struct Watcher pass_through(struct Watcher watcher) { return watcher; }

SCENARIO(weak_fields_follow_their_struct) {
  enum { WATCHERS = 600 };
  struct Watcher *watchers = calloc(WATCHERS, sizeof *watchers);
  {
    PRECISE id object = make("watched");
    struct Watcher first = {1, object, 2};
    for (int i = 0; i < WATCHERS; i++) watchers[i] = pass_through(first);
    for (int i = 0; i < WATCHERS; i++) CHECK(watchers[i].target == object);
  }
  DIED("watched");
  for (int i = 0; i < WATCHERS; i++) {
    CHECK(watchers[i].before == 1 && watchers[i].target == nil && watchers[i].after == 2);
    watchers[i].target = nil;
  }
  free(watchers);
}

struct Node {
  id child;
  __weak id parent;
};
static volatile int nodes_destroyed;

static void clear_node(arc_id object, void *payload) {
  (void)object;
  struct Node *node = payload;
  CHECK(node->parent == nil);
  node->child = nil;
  node->parent = nil;
  nodes_destroyed++;
}

SCENARIO(a_payload_holds_strong_and_weak_fields) {
  const arc_class *node =
      arc_class_new("Node", sizeof(struct Node), chosen_threading(), clear_node, NULL);
  {
    PRECISE id parent = arc_object_new(node), child = arc_object_new(node);
    ((struct Node *)arc_object_payload(parent))->child = child;
    ((struct Node *)arc_object_payload(child))->parent = parent;
    CHECK(((struct Node *)arc_object_payload(child))->parent == parent);
  }
  CHECK(nodes_destroyed == 2);
}
