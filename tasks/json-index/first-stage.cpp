// Prints simdjson's version and kernel, and then the structural indexes of standard input, one a line.
#include <iostream>
#include <iterator>
#include <simdjson.h>

#define TEXT_OF(x) #x
#define TEXT(x) TEXT_OF(x)

int main() {
  const simdjson::padded_string text(std::string(std::istreambuf_iterator<char>(std::cin), {}));
  const simdjson::implementation *kernel = simdjson::get_active_implementation();
  std::unique_ptr<simdjson::internal::dom_parser_implementation> parser;
  auto error = kernel->create_dom_parser_implementation(text.size(), 1, parser);
  const auto *bytes = reinterpret_cast<const uint8_t *>(text.data());
  if (!error) error = parser->stage1(bytes, text.size(), simdjson::stage1_mode::regular);
  if (error) {
    std::cerr << error << "\n";
    return 1;
  }
  std::cout << "simdjson " << TEXT(SIMDJSON_VERSION) << ", " << kernel->name() << "\n";
  for (uint32_t n = 0; n < parser->n_structural_indexes; n++) std::cout << parser->structural_indexes[n] << "\n";
}
