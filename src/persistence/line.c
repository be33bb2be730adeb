/* Pairs the turns of a signal by cancelling its wiggles, in linear time.
 *
 *            d     Minima and maxima alternate, between two infinite maxima for the outside. If a
 *    b      /      step bc lies within the range of the steps before and after it, then c is born
 *   / \    /       after a and meets it at b, before anything beyond d can interfere. So b and c
 *  /   \  /        are a pair, and taking them out changes no other. The same holds in the mirror.
 * a     c          In the end only the lowest minimum is left.
 *
 * A turn's `height` is its value, negated at a minimum. The condition then reads c <= a and b <= d
 * either way up, and the pair's length is b + c. A stack applies it to each new turn, which costs a
 * mispredicted branch on a rough signal. So most wiggles are first taken out in rounds over a
 * block, by vector comparisons. */
#include "persistence/line.h"

#include "core/bits.h"

#include <math.h>

enum {
  FEWEST_IN_ROUND = 16, /* turns, below which the stack is quicker */
  LEAST_YIELD = 4       /* rounds go on while they take out one turn in this many */
};

static void push(pd_turns *stack, double height, int32_t node, pd_pair_list *pairs) {
  const double *const below = stack->height;
  size_t top = stack->count;
  for (; top >= 3 && below[top - 2] <= height && below[top - 1] <= below[top - 3]; top -= 2)
    pd_add_wiggle(stack, top - 2, pairs);
  stack->height[top] = height;
  stack->node[top] = node;
  stack->count = top + 1;
}

/* With c < a strictly, no two wiggles share a turn, and taking one out only widens the range that
 * holds the next. */
static void cancel_round(pd_turns *turns, pd_pair_list *pairs) {
  enum { WORDS = PD_TURN_BLOCK / PD_WORD };
  uint64_t shrinks[WORDS], wiggles[WORDS], kept[WORDS];
  shrinks[(turns->count - 1) / PD_WORD] = 0;
  PD_DISPATCH(pd_mark_less)(turns->height + 2, turns->height, turns->count - 2, shrinks);
  uint64_t shrank = 0, cancelled = 0; /* carried from the word before */
  for (size_t word = 0; word * PD_WORD < turns->count; word++) {
    const size_t left = turns->count - word * PD_WORD;
    wiggles[word] =
        (shrinks[word] << 1 | shrank) & ~shrinks[word] & pd_first_bits(left < 2 ? 0 : left - 2);
    kept[word] = ~(wiggles[word] | wiggles[word] << 1 | cancelled) & pd_first_bits(left);
    shrank = shrinks[word] >> (PD_WORD - 1);
    cancelled = wiggles[word] >> (PD_WORD - 1);
  }
  PD_DISPATCH(pd_cancel_turns)(turns, wiggles, kept, pairs);
}

static void cancel_wiggles(pd_turns *turns, pd_pair_list *pairs) {
  for (size_t before = SIZE_MAX;
       turns->count >= FEWEST_IN_ROUND && turns->count <= before - before / LEAST_YIELD;) {
    before = turns->count;
    cancel_round(turns, pairs);
  }
}

/* Sets a bit for each turn, and returns how many there are. The sweep comes down to the first node
 * from the outside and climbs from the last, so the ends are minima or no turns at all. */
static size_t mark_turns(pd_work *work, const double *values, size_t count, bool superlevel,
                         uint64_t *turns) {
  const size_t words = (count - 1) / PD_WORD + 1;
  PD_DISPATCH(pd_mark_less)(values + 1, values, count - 1, turns);
  uint64_t fell = 1;
  size_t total = 0;
  for (size_t word = 0; word < words; word++) {
    pd_poll_at(work, word);
    const uint64_t falls =
        (superlevel ? ~turns[word] : turns[word]) & pd_first_bits(count - 1 - word * PD_WORD);
    turns[word] = falls ^ (falls << 1 | fell);
    fell = falls >> (PD_WORD - 1);
    if (turns[word])
      total += (size_t)__builtin_popcountll(turns[word]);
  }
  return total;
}

int32_t pd_pair_line(pd_work *work, const double *values, size_t count, bool superlevel,
                     pd_pair_list *pairs) {
  const size_t mark = pd_mark(work), words = (count - 1) / PD_WORD + 1;
  uint64_t *const is_turn = PD_NEW(work, uint64_t, words);
  const size_t total = mark_turns(work, values, count, superlevel, is_turn);
  pairs->entries = pd_grow(work, pairs->entries, total / 2 + PD_WORD, sizeof(pd_keyed));
  pd_turns stack = {PD_NEW(work, double, total + 2), PD_NEW(work, int32_t, total + 2), 0, 1};
  pd_turns block = {PD_NEW(work, double, PD_TURN_BLOCK + PD_WORD),
                    PD_NEW(work, int32_t, PD_TURN_BLOCK + PD_WORD), 0, 0};
  push(&stack, INFINITY, 0, pairs);
  for (size_t word = 0; word < words;) {
    if (word > 0)
      pd_poll(work);
    block.first_minimum = (stack.count + 1) % 2;
    const double sign = superlevel == (block.first_minimum == 0) ? 1 : -1;
    word = PD_DISPATCH(pd_read_turns)(values, is_turn, word, words, sign, &block);
    cancel_wiggles(&block, pairs);
    for (size_t i = 0; i < block.count; i++)
      push(&stack, block.height[i], block.node[i], pairs);
  }
  push(&stack, INFINITY, 0, pairs);
  const int32_t survivor = stack.node[1];
  pd_release(work, mark);
  return survivor;
}
