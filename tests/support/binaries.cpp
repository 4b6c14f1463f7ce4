#include "support/binaries.hpp"

#include <elf.h>
#include <fmt/format.h>

#include "support/data.hpp"

std::string kernelFixture(const std::string& name) { return readFile(dataPath("kernels/" + name)); }

std::string hostElf(const std::vector<std::pair<std::string, std::string>>& sections) {
  std::string file(sizeof(Elf64_Ehdr), '\0');
  std::string names(1, '\0');
  std::vector<Elf64_Shdr> table(1);
  const auto add = [&](std::uint32_t type, const std::string& contents) {
    table.push_back({.sh_name = static_cast<std::uint32_t>(names.size()),
                     .sh_type = type,
                     .sh_offset = file.size(),
                     .sh_size = contents.size()});
    file += contents;
  };
  for (const auto& [name, contents] : sections) {
    add(SHT_PROGBITS, contents);
    names += name + '\0';
  }
  add(SHT_STRTAB, names);
  const Elf64_Ehdr header{.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                          .e_type = ET_DYN,
                          .e_machine = EM_X86_64,
                          .e_shoff = file.size(),
                          .e_shentsize = sizeof(Elf64_Shdr),
                          .e_shnum = static_cast<std::uint16_t>(table.size()),
                          .e_shstrndx = static_cast<std::uint16_t>(table.size() - 1)};
  file.append(reinterpret_cast<const char*>(table.data()), table.size() * sizeof(Elf64_Shdr));
  return patched(file, 0, header);
}

std::string windowsLibrary(const std::string& section, const std::string& contents) {
  constexpr std::uint32_t header = 0x40, sectionTable = header + 24, start = 0x200;
  std::string file(start, '\0');
  file.replace(0, 2, "MZ").replace(header, 2, "PE").replace(sectionTable, section.size(), section);
  file = patched(patched(file, 0x3C, header), header + 6, std::uint16_t{1});
  const auto size = static_cast<std::uint32_t>(contents.size());
  file = patched(patched(patched(file, sectionTable + 8, size), sectionTable + 16, size + 7), sectionTable + 20, start);
  return file + contents + "padding";
}

std::string archive(const std::vector<std::pair<std::string, std::string>>& members) {
  std::string file = "!<arch>\n";
  for (const auto& [name, contents] : members) {
    file +=
        fmt::format("{:<48}{:<10}`\n{}{}", name + "/", contents.size(), contents, contents.size() % 2 == 1 ? "\n" : "");
  }
  return file;
}
