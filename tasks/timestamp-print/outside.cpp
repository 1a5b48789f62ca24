// timestamp-print by glibc's gmtime_r, which finds every field. Only the digits are written here.
#include <ctime>

#include "../machinery/outside/domain-hash.hpp"

static char* field(char* out, int value, int digits, char separator) {
  for (int i = digits - 1; i >= 0; i--, value /= 10) out[i] = static_cast<char>('0' + value % 10);
  out[digits] = separator;
  return out + digits + 1;
}

static char* print(uint32_t seconds, char* out) {
  static_assert(sizeof(time_t) == 8, "times after 2038 need a 64-bit time_t");
  const time_t time = seconds;
  tm civil;
  gmtime_r(&time, &civil);
  out = field(out, civil.tm_year + 1900, 4, '-');
  out = field(out, civil.tm_mon + 1, 2, '-');
  out = field(out, civil.tm_mday, 2, 'T');
  out = field(out, civil.tm_hour, 2, ':');
  out = field(out, civil.tm_min, 2, ':');
  return field(out, civil.tm_sec, 2, 'Z');
}

int main(int argc, char** argv) {
  // gmtime_r counts leap seconds when the local zone is one of the "right/" ones.
  setenv("TZ", "UTC0", 1);
  return outside::hashDomain(argc, argv, outside::glibc() + " gmtime_r", print);
}
