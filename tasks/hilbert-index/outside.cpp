// hilbert-index by GEOS, the geometry engine under PostGIS and Shapely.
// libraries: -lgeos
#define USE_UNSTABLE_GEOS_CPP_API
#include <geos/shape/fractal/HilbertCode.h>
#include <geos/version.h>

#include "../machinery/outside/domain-hash.hpp"

int main(int argc, char** argv) {
  return outside::hashDomain(argc, argv, "GEOS " GEOS_VERSION " HilbertCode", [](uint32_t xy, char* out) {
    return outside::writeU32(out, geos::shape::fractal::HilbertCode::encode(16, xy & 0xffff, xy >> 16));
  });
}
