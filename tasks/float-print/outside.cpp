// float-print by libstdc++'s std::to_chars, which chooses the digits. Only the spelling is changed here.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "../machinery/outside/domain-hash.hpp"

static char* print(uint32_t bits, char* out) {
  const float x = std::bit_cast<float>(bits);
  if (std::isnan(x)) return std::copy_n("NaN", 3, out);
  char* end = std::to_chars(out, out + outside::OUTPUT_ROOM, x, std::chars_format::scientific).ptr;
  if (std::isinf(x)) return end;

  // to_chars ends in a sign and two digits. The task has no plus sign and no leading zero.
  const char sign = end[-3], tens = end[-2], ones = end[-1];
  end -= 3;
  if (sign == '-') *end++ = sign;
  if (tens != '0') *end++ = tens;
  *end++ = ones;
  return end;
}

int main(int argc, char** argv) {
  return outside::hashDomain(argc, argv, outside::libstdcxx() + " to_chars", print);
}
