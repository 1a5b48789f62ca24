// sinf by glibc's double sin, and by MPFR where that is too close to call.
// libraries: -lmpfr -lgmp
#include "../machinery/outside/correctly-rounded.hpp"

int main(int argc, char** argv) { return outside::hashCorrectlyRounded(argc, argv, sin, mpfr_sin); }
