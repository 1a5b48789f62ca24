// The SHA-256 that `jbench task certify` computes, for programs that call other people's software.
//
// The domain is split into blocks of 2^20 consecutive inputs. A block's digest is SHA-256 over each
// input's record in order, and the result is SHA-256 over the blocks' digests in order. A record is
// one length byte and then the output's bytes.
#pragma once

#include <gnu/libc-version.h>
#include <openssl/sha.h>

#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace outside {

constexpr uint64_t BLOCK_INPUTS = 1 << 20;
constexpr uint64_t DOMAIN_BLOCKS = 1 << 12;
// The room that `write` may use for one output.
constexpr size_t OUTPUT_ROOM = 32;

inline std::string glibc() { return std::string("glibc ") + gnu_get_libc_version(); }
inline std::string libstdcxx() { return "libstdc++ " + std::to_string(_GLIBCXX_RELEASE); }

// Each of these writes one output at `out` and returns its end.
inline char* writeU32(char* out, uint32_t value) {
  for (int shift = 0; shift < 32; shift += 8) *out++ = static_cast<char>(value >> shift);
  return out;
}

inline char* writeF32(char* out, float value) {
  return writeU32(out, value != value ? 0x7fc00000 : std::bit_cast<uint32_t>(value));
}

// The whole of an outside check's `main`. Calls `write(input, out) -> end` on all 2^32 inputs and prints
// one JSON object. Tests pass the arguments FIRST_BLOCK BLOCK_COUNT to cover a part of the domain.
template <typename Write>
int hashDomain(int argc, char** argv, const std::string& software, Write write) {
  const uint64_t first = argc == 3 ? std::strtoull(argv[1], nullptr, 10) : 0;
  const uint64_t blocks = argc == 3 ? std::strtoull(argv[2], nullptr, 10) : DOMAIN_BLOCKS;
  std::vector<char> records(BLOCK_INPUTS * (1 + OUTPUT_ROOM));
  std::vector<unsigned char> digests(blocks * SHA256_DIGEST_LENGTH);

  for (uint64_t block = 0; block < blocks; block++) {
    char* record = records.data();
    for (uint64_t i = 0; i < BLOCK_INPUTS; i++) {
      char* end = write(static_cast<uint32_t>((first + block) * BLOCK_INPUTS + i), record + 1);
      *record = static_cast<char>(end - record - 1);
      record = end;
    }
    SHA256(reinterpret_cast<unsigned char*>(records.data()), record - records.data(),
           &digests[block * SHA256_DIGEST_LENGTH]);
    if (block % 256 == 255) std::fprintf(stderr, "%d %%\n", static_cast<int>(100 * (block + 1) / blocks));
  }

  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256(digests.data(), digests.size(), digest);
  std::printf(R"({"software":"%s","inputs":%llu,"sha256":")", software.c_str(),
              static_cast<unsigned long long>(blocks * BLOCK_INPUTS));
  for (unsigned char byte : digest) std::printf("%02x", byte);
  std::puts("\"}");
  return 0;
}

}  // namespace outside
