#if USES_FLOATS && (defined(__FAST_MATH__) || __FLT_EVAL_METHOD__ == 2)
#error "This file needs IEEE arithmetic: no -ffast-math, and no x87."
#endif
#if !defined(__BYTE_ORDER__) || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "This file needs gcc or clang, and a little-endian processor."
#endif

/* A fused multiply-add would round differently. */
#if USES_FLOATS && defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif USES_FLOATS
#pragma GCC optimize("fp-contract=off")
#endif

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#if USES_VECTORS
#ifdef __clang__
/* SIMDe asks for its portable loops to be vectorized, which cannot always be done. */
#pragma clang diagnostic ignored "-Wpass-failed"
#endif
#include <simde/wasm/simd128.h>
typedef simde_v128_t v128;

/* SIMDe does these in signed lanes, whose overflow is undefined. */
#define LANES(bits, x) ((uint##bits##_t __attribute__((vector_size(16))))(x))
#define SIGNS(bits, x) LANES(bits, (int##bits##_t __attribute__((vector_size(16))))(x) < 0)
#define ABS(bits, a) ((v128)((LANES(bits, a) ^ SIGNS(bits, a)) - SIGNS(bits, a)))
#define simde_wasm_i8x16_abs(a) ABS(8, a)
#define simde_wasm_i16x8_abs(a) ABS(16, a)
#define simde_wasm_i32x4_abs(a) ABS(32, a)
#define simde_wasm_i64x2_abs(a) ABS(64, a)
#define simde_wasm_i32x4_mul(a, b) ((v128)(LANES(32, a) * LANES(32, b)))
#define simde_wasm_i64x2_mul(a, b) ((v128)(LANES(64, a) * LANES(64, b)))
#endif

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;

#ifdef __OPTIMIZE__
#define ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#else
#define ALWAYS_INLINE static __attribute__((unused))
#endif
#define RARE static __attribute__((cold, noinline, unused))
#define LIKELY(x) __builtin_expect(!!(x), 1)
#define UNLIKELY(x) __builtin_expect(!!(x), 0)
#define wasm_rt_memcpy memcpy
/* The proof excludes every trap. */
#define TRAP(cause) (__builtin_unreachable(), 0)
#define UNREACHABLE __builtin_unreachable()
