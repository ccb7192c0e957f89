#include "support/control_group.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>

namespace gpusssp::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

struct Mount {
  /// The group that the mount shows at its top. In a container it is the container's own.
  std::string top;
  std::string point;
  std::string type;
  std::string options;
};

/// From a line of /proc/self/mountinfo: ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS.
Mount parse_mount(const std::string& line) {
  Mount mount;
  std::string skipped;
  std::istringstream fields(line);
  fields >> skipped >> skipped >> skipped >> mount.top >> mount.point;
  while (fields >> skipped && skipped != "-") {
  }
  fields >> mount.type >> skipped >> mount.options;
  return mount;
}

bool lists(const std::string& names, const std::string& name) {
  return (',' + names + ',').find(',' + name + ',') != std::string::npos;
}

/// From the lines ID:CONTROLLERS:GROUP of /proc/self/cgroup. Version 2 names no controller.
fs::path own_group(const fs::path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(file, id, ':') &&
                                           std::getline(file, controllers, ':') &&
                                           std::getline(file, group);) {
    if (lists(controllers, controller)) {
      return group;
    }
  }
  return {};
}

/// Version 2 spells no limit "max", and a group that does not control memory has no such file.
std::uint64_t read_limit(const fs::path& path) {
  std::uint64_t bytes = 0;
  return std::ifstream(path) >> bytes ? bytes : unlimited;
}

std::uint64_t lowest_limit(const fs::path& root, const Mount& mount, const std::string& controller,
                           std::string_view limit_file) {
  const fs::path below_top = own_group(root, controller).lexically_relative(mount.top);
  if (below_top.empty() || *below_top.begin() == "..") {
    return unlimited;
  }
  fs::path folder = root / fs::path(mount.point).relative_path();
  std::uint64_t limit = read_limit(folder / limit_file);
  for (const fs::path& name : below_top) {
    folder /= name;
    limit = std::min(limit, read_limit(folder / limit_file));
  }
  return limit;
}

}  // namespace

std::uint64_t control_group_memory_limit(const fs::path& root) {
  std::uint64_t limit = unlimited;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Mount mount = parse_mount(line);
    if (mount.type == "cgroup2") {
      limit = std::min(limit, lowest_limit(root, mount, "", "memory.max"));
    } else if (mount.type == "cgroup" && lists(mount.options, "memory")) {
      limit = std::min(limit, lowest_limit(root, mount, "memory", "memory.limit_in_bytes"));
    }
  }
  return limit;
}

}  // namespace gpusssp::detail
