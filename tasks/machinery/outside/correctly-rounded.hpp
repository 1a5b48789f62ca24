// A correctly rounded f32 function from glibc's double version and MPFR.
#pragma once

#include <mpfr.h>

#include <cmath>

#include "domain-hash.hpp"

namespace outside {

// glibc's exp and sin are within one unit in the last place, 2^-52 of the result: a sixteenth of this.
constexpr double MARGIN = 0x1p-48;

using MpfrFunction = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

// Rounds once, to the precision and exponent range of an f32, subnormals included.
inline float roundByMpfr(MpfrFunction function, float x) {
  mpfr_set_emin(-148);
  mpfr_set_emax(128);
  MPFR_DECL_INIT(value, 24);
  mpfr_set_flt(value, x, MPFR_RNDN);
  mpfr_subnormalize(value, function(value, value, MPFR_RNDN), MPFR_RNDN);
  return mpfr_get_flt(value, MPFR_RNDN);
}

// An input is a hard case when a rounding boundary lies within the margin of glibc's result. Each goes to
// MPFR, and to standard error as a line of hard-cases.txt: the bits of the input and of the result.
inline int hashCorrectlyRounded(int argc, char** argv, double (*estimate)(double), MpfrFunction exact) {
  const std::string software = glibc() + ", MPFR " + mpfr_get_version();
  return hashDomain(argc, argv, software, [=](uint32_t input, char* out) {
    const float x = std::bit_cast<float>(input);
    const double y = estimate(x);
    float result = static_cast<float>(y * (1 - MARGIN));
    if (!std::isnan(y) && result != static_cast<float>(y * (1 + MARGIN))) {
      result = roundByMpfr(exact, x);
      std::fprintf(stderr, "0x%08x 0x%08x\n", input, std::bit_cast<uint32_t>(result));
    }
    return writeF32(out, result);
  });
}

}  // namespace outside
