/* Advice to the compiler on what to inline. */
#ifndef GCNOPT_BASE_INLINING_H
#define GCNOPT_BASE_INLINING_H

/* For the few helpers that are quick only once the compiler sees their literal argument. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* For what runs on every line or instruction. All that it calls is inlined into it, as far as
 * another such function or one of the two kinds below. */
#define HOT_PATH __attribute__((hot, flatten, noinline))

/* For what a hot path calls, but is large or runs only now and then. */
#define OUT_OF_LINE __attribute__((noinline))

/* For errors and the like. Its callers are arranged as if it never ran. */
#define SELDOM __attribute__((cold, noinline))

#endif
