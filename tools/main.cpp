#include <cstdio>
#include <filesystem>
#include <fstream>

#include "generate.hpp"

int main(int argc, char** argv) try {
  using namespace cuquery;
  if (argc != 2) throw std::runtime_error("usage: cuquery_generator SOURCE_DIRECTORY");
  const std::pair<const char*, std::string (*)()> files[] = {{"completions/cuquery.bash", bashCompletion},
                                                             {"completions/_cuquery", zshCompletion},
                                                             {"completions/cuquery.fish", fishCompletion},
                                                             {"completions/cuquery.ps1", powerShellCompletion},
                                                             {"man/cuquery.1", manPage},
                                                             {"docs/commands.md", commandReference},
                                                             {"docs/fields.md", fieldReference},
                                                             {"docs/schema.json", jsonSchema}};
  for (const auto& [name, contents] : files) {
    const std::filesystem::path path = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(path.parent_path());
    if (!(std::ofstream(path) << contents() << std::flush)) throw std::runtime_error("cannot write " + path.string());
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
