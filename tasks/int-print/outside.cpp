// int-print by libstdc++'s std::to_chars.
#include <charconv>

#include "../machinery/outside/domain-hash.hpp"

int main(int argc, char** argv) {
  return outside::hashDomain(argc, argv, outside::libstdcxx() + " to_chars", [](uint32_t n, char* out) {
    return std::to_chars(out, out + outside::OUTPUT_ROOM, n).ptr;
  });
}
