#include "src/writer/cross/binding_map.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "src/support/status_macros.h"

namespace loopguard::cross {
namespace {

constexpr uint64_t kUnlimited = uint64_t{1} << 32;

struct Table {
  std::string_view name;
  uint64_t size = kUnlimited;
};

Table TableOf(Language language, ResourceKind kind) {
  // In the order of ResourceKind.
  constexpr Table kMsl[] = {{"buffer", 31},   {"buffer", 31},   {"buffer", 31},
                            {"texture", 128}, {"texture", 128}, {"sampler", 16}};
  constexpr Table kHlsl[] = {{"b register"}, {"t register"}, {"u register"},
                             {"t register"}, {"u register"}, {"s register"}};
  return (language == Language::kMsl ? kMsl : kHlsl)[static_cast<size_t>(kind)];
}

std::pair<uint32_t, uint32_t> KeyOf(const Binding& place) { return {place.group, place.binding}; }

// The slots that are taken, in all tables and spaces.
class Slots {
 public:
  explicit Slots(Language language) : language_(language) {}

  absl::Status Take(const Resource& resource) {
    const Table table = TableOf(language_, resource.kind);
    const uint64_t first = resource.place.slot;
    const uint64_t end =
        resource.count == 0 ? std::max(table.size, first + 1) : first + resource.count;
    if (end > table.size) {
      return absl::InvalidArgumentError(fmt::format("'{}' needs {} {}, and the last is {}",
                                                    resource.name, table.name, end - 1,
                                                    table.size - 1));
    }
    Runs& runs = runs_[{table.name, resource.place.space}];
    const auto next = runs.upper_bound(first);
    if (next == runs.end() || next->second.first >= end) {
      runs.emplace(end, Run{first, &resource});
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(fmt::format("'{}' and '{}' are both bound to {} {}",
                                                  next->second.owner->name, resource.name,
                                                  table.name, std::max(first, next->second.first)));
  }

  // The lowest slot of space 0 from which `resource` has room.
  uint32_t LowestFree(const Resource& resource) {
    uint64_t first = 0;
    for (const auto& [end, run] : runs_[{TableOf(language_, resource.kind).name, 0}]) {
      if (resource.count != 0 && first + resource.count <= run.first) break;
      first = end;
    }
    return static_cast<uint32_t>(std::min(first, kUnlimited - 1));
  }

 private:
  struct Run {
    uint64_t first;
    const Resource* owner;
  };
  using Runs = std::map<uint64_t, Run>;  // By the slot after the last.

  Language language_;
  std::map<std::pair<std::string_view, uint32_t>, Runs> runs_;
};

}  // namespace

absl::Status PlaceResources(Language language, std::span<const Binding> chosen,
                            std::vector<Resource>& resources) {
  std::map<std::pair<uint32_t, uint32_t>, Binding> choices;
  for (const Binding& choice : chosen) {
    if (language == Language::kMsl && choice.space != 0) {
      return absl::FailedPreconditionError("MSL has no register spaces");
    }
    choices[KeyOf(choice)] = choice;
  }
  std::sort(resources.begin(), resources.end(), [](const Resource& a, const Resource& b) {
    return std::tie(a.place.group, a.place.binding, a.kind, a.name) <
           std::tie(b.place.group, b.place.binding, b.kind, b.name);
  });

  Slots slots(language);
  std::vector<Resource*> unplaced;
  for (Resource& resource : resources) {
    Binding& place = resource.place;
    if (const auto choice = choices.find(KeyOf(place)); choice != choices.end()) {
      place = choice->second;
    } else if (language == Language::kHlsl && place.group != kAddedGroup) {
      place.slot = place.binding;
      place.space = place.group;
    } else {
      unplaced.push_back(&resource);
      continue;
    }
    LOOPGUARD_RETURN_IF_ERROR(slots.Take(resource));
  }
  for (Resource* resource : unplaced) {
    resource->place.slot = slots.LowestFree(*resource);
    LOOPGUARD_RETURN_IF_ERROR(slots.Take(*resource));
  }
  return absl::OkStatus();
}

}  // namespace loopguard::cross
