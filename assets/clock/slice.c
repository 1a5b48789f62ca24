/* The exported function in a loop over a slice. It is inlined, so there is no call. */
void slice(const u8 *at, size_t bytes) {
  static _Alignas(64) u8 out[1 << 20];
  for (const u8 *end = at + bytes; at < end;) {
#if STRIDE
    ptrdiff_t result = call(at, INPUT_BYTES, out, sizeof out);
    at += STRIDE;
#else
    u32 length;
    memcpy(&length, at, 4);
    ptrdiff_t result = call(at + 4, length, out, sizeof out);
    at += 4 + length + INPUT_BYTES;
#endif
    /* No result may be dropped, and no two inputs merged into one vector. */
    __asm__ volatile("" : : "r"(result), "r"(out) : "memory");
  }
}
