/*
 * The module's one memory is four things here: scratch on the stack, the caller's input, the caller's output, and the
 * constant table. Each access names the regions that it used on the task's workload, and tries those first. Any other
 * address takes the rare way, byte by byte, so the names affect only speed.
 *
 * Scratch and output must read as zero when a call starts. Only their usual parts are cleared then, and the rest
 * when the rare way is first taken.
 */
typedef struct {
  u8 bytes[SCRATCH_BYTES] __attribute__((aligned(16)));
  int is_all_cleared;
} scratch_t;

typedef struct {
  const u8 *in;
  u8 *out;
  scratch_t *scratch;
  MODULE_GLOBALS
} w2c_m;

typedef struct {
  u8 bytes[16];
} piece_t;

ALWAYS_INLINE void start_call(w2c_m *m) {
  m->scratch->is_all_cleared = 0;
  __builtin_memset(m->scratch->bytes + USUAL_SCRATCH_AT, 0, (size_t)USUAL_SCRATCH_BYTES);
  if (USUAL_OUTPUT_BYTES > 0) __builtin_memset(m->out, 0, (size_t)USUAL_OUTPUT_BYTES);
}

ALWAYS_INLINE int lies_in(u64 at, u64 size, u64 start, u64 bytes) {
  return size <= bytes && at - start <= bytes - size;
}

RARE void clear_the_rest(scratch_t *scratch, u8 *out) {
  if (scratch->is_all_cleared) return;
  scratch->is_all_cleared = 1;
  for (u64 at = 0; at < SCRATCH_BYTES; at++)
    if (!lies_in(at, 1, USUAL_SCRATCH_AT, USUAL_SCRATCH_BYTES)) scratch->bytes[at] = 0;
  for (u64 at = USUAL_OUTPUT_BYTES; at != OUTPUT_BYTES; at++) out[at] = 0;
}

RARE piece_t rare_load(scratch_t *scratch, const u8 *in, u8 *out, u64 at, u64 size) {
  piece_t piece = {{0}};
  for (u64 n = 0; n < size; n++, at++) {
    if (at >= DATA_AT) piece.bytes[n] = table[at - DATA_AT];
    else if (lies_in(at, 1, INPUT_AT, INPUT_BYTES)) piece.bytes[n] = in[at - INPUT_AT];
    else {
      clear_the_rest(scratch, out);
      if (at < SCRATCH_BYTES) piece.bytes[n] = scratch->bytes[at];
      else if (lies_in(at, 1, OUTPUT_AT, OUTPUT_BYTES)) piece.bytes[n] = out[at - OUTPUT_AT];
    }
  }
  return piece;
}

RARE void rare_store(scratch_t *scratch, u8 *out, u64 at, piece_t piece, u64 size) {
  if (!lies_in(at, size, 0, SCRATCH_BYTES) && !lies_in(at, size, OUTPUT_AT, OUTPUT_BYTES)) __builtin_trap();
  clear_the_rest(scratch, out);
  memcpy(at < SCRATCH_BYTES ? scratch->bytes + at : out + (at - OUTPUT_AT), piece.bytes, size);
}

#define IN_USUAL(region) (regions & region && LIKELY(lies_in(at, size, USUAL_##region##_AT, USUAL_##region##_BYTES)))

ALWAYS_INLINE void load(w2c_m *m, int regions, u64 at, void *value, u64 size) {
  if (regions & DATA && LIKELY(at >= DATA_AT)) memcpy(value, table + (at - DATA_AT), size);
  else if (regions & INPUT && LIKELY(lies_in(at, size, INPUT_AT, INPUT_BYTES))) memcpy(value, m->in + (at - INPUT_AT), size);
  else if (IN_USUAL(OUTPUT)) memcpy(value, m->out + (at - OUTPUT_AT), size);
  else if (IN_USUAL(SCRATCH)) memcpy(value, m->scratch->bytes + at, size);
  else {
    piece_t piece = rare_load(m->scratch, m->in, m->out, at, size);
    memcpy(value, piece.bytes, size);
  }
}

ALWAYS_INLINE void store(w2c_m *m, int regions, u64 at, const void *value, u64 size) {
  if (IN_USUAL(OUTPUT)) memcpy(m->out + (at - OUTPUT_AT), value, size);
  else if (IN_USUAL(SCRATCH)) memcpy(m->scratch->bytes + at, value, size);
  else {
    piece_t piece = {{0}};
    memcpy(piece.bytes, value, size);
    rare_store(m->scratch, m->out, at, piece, size);
  }
}

#define NEW_INSTANCE(m, input, output) \
  scratch_t scratch;                   \
  w2c_m m;                             \
  m.in = (const u8 *)(input);          \
  m.out = (u8 *)(output);              \
  m.scratch = &scratch
