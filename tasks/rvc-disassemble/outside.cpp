// rvc-disassemble by objdump, from Debian's binutils-riscv64-linux-gnu. Each word gets a slot of its own, padded
// with c.nop, so that one which begins a longer instruction swallows no other.
#include <unistd.h>

#include <regex>

#include "../machinery/outside/domain-hash.hpp"

constexpr unsigned WORDS = 1 << 16, SLOT_BYTES = 32, ADDRESS = 0x1000;
const std::string OBJDUMP = "riscv64-linux-gnu-objdump";

std::vector<std::string> linesFrom(const std::string& command) {
  std::vector<std::string> lines;
  FILE* pipe = popen(command.c_str(), "r");
  for (char line[256]; pipe && std::fgets(line, sizeof line, pipe);) lines.emplace_back(line).pop_back();
  if (!pipe || pclose(pipe) != 0) {
    std::fprintf(stderr, "%s failed. Install binutils-riscv64-linux-gnu.\n", OBJDUMP.c_str());
    std::exit(1);
  }
  return lines;
}

std::string hex(unsigned long value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%lx", value);
  return text;
}

int main() {
  const std::string version = linesFrom(OBJDUMP + " --version")[0];
  char path[] = "/tmp/jbench-rvc-XXXXXX";
  FILE* file = fdopen(mkstemp(path), "wb");
  for (unsigned word = 0; word < WORDS; word++) {
    std::vector<uint16_t> slot(SLOT_BYTES / 2, 1);
    slot[0] = word;
    std::fwrite(slot.data(), 1, SLOT_BYTES, file);
  }
  std::fclose(file);
  const auto lines = linesFrom(OBJDUMP + " -D -z -b binary -m riscv:rv64 --adjust-vma=" + hex(ADDRESS) + " " + path);
  unlink(path);

  const std::regex instruction(R"( *(\w+):\t(\w+)( \w+)* *\t(\S+)\t?(\S*).*)");
  std::string records;
  unsigned word = 0;
  for (const std::string& line : lines) {
    const unsigned long moved = word * SLOT_BYTES;
    std::smatch parts;
    if (std::strtoul(line.c_str(), nullptr, 16) != ADDRESS + moved || !std::regex_match(line, parts, instruction)) continue;
    const std::string name = parts[4];
    std::string operands = parts[5];
    if (name == "j" || name == "beqz" || name == "bnez") {
      const size_t target = operands.find("0x");
      operands = operands.substr(0, target) + hex(std::stoul(operands.substr(target), nullptr, 16) - moved);
    }
    const bool isLonger = parts[2].length() > 4 || parts[3].matched;
    const std::string text = isLonger ? ".2byte " + hex(word) : operands.empty() ? name : name + " " + operands;
    records += static_cast<char>(text.size()) + text;
    word++;
  }

  // The domain is one block.
  unsigned char block[SHA256_DIGEST_LENGTH], digest[SHA256_DIGEST_LENGTH];
  SHA256(reinterpret_cast<const unsigned char*>(records.data()), records.size(), block);
  SHA256(block, sizeof block, digest);
  std::printf(R"({"software":"%s","inputs":%u,"sha256":")", version.c_str(), word);
  for (unsigned char byte : digest) std::printf("%02x", byte);
  std::puts("\"}");
}
