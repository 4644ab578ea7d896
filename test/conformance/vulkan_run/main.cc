// Runs the job on each line of standard input, and prints its result as JSON. A line is
//   dispatch "FILE" ENTRY X Y Z    or    draw "FILE" ENTRY "FILE" ENTRY WIDTH HEIGHT VERTICES
// and then, for each resource, KIND GROUP BINDING WIDTH COUNT WORD...
#include <iomanip>
#include <iostream>
#include <sstream>

#include "test/conformance/vulkan_run/job.h"

namespace loopguard::vulkan {
namespace {

bool Parse(const std::string& line, Job& job) {
  std::istringstream in(line);
  std::string kind;
  in >> kind;
  job.stages.resize(kind == "draw" ? 2 : 1);
  for (Shader& stage : job.stages) in >> std::quoted(stage.path) >> stage.entry;
  for (uint32_t& size : job.size) in >> size;
  while (in && !in.eof()) {
    Resource& resource = job.resources.emplace_back();
    size_t count = 0;
    in >> resource.kind >> resource.group >> resource.binding >> resource.width >> count;
    resource.words.resize(count);
    for (uint32_t& word : resource.words) in >> word;
  }
  return !in.fail();
}

void Print(const std::vector<Words>& result) {
  std::cout << "answer [";
  for (const Words& words : result) {
    std::cout << (&words == result.data() ? "[" : ",[");
    for (const uint32_t& word : words) std::cout << (&word == words.data() ? "" : ",") << word;
    std::cout << ']';
  }
  std::cout << "]\n" << std::flush;
}

}  // namespace
}  // namespace loopguard::vulkan

int main() {
  namespace vulkan = loopguard::vulkan;
  const vulkan::Device device = vulkan::OpenDevice();
  std::cout << "ready\n" << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    vulkan::Job job;
    if (!vulkan::Parse(line, job)) {
      std::cerr << "malformed job\n";
      return 1;
    }
    vulkan::Print(vulkan::Run(device, job));
  }
}
