// The readers as a native program, for debuggers and sanitizers.
//   netloupe-native inspect FILE [--json] [--no-stored-shapes] [--no-inference] [--input NAME=1,3]
//   netloupe-native compare LEFT RIGHT [--json] [--all] [--scramble]
//   netloupe-native check FILE [--strict]
// Without --json it prints the dump that the tests compare. With --ops it prints each node's
// canonical operation and costs, which shows what an operator table says.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "check/check.h"
#include "compare/comparison.h"
#include "ops/resolved.h"
#include "report/model_json.h"
#include "support/dump.h"
#include "support/sample.h"
#include "support/scramble.h"

namespace netloupe {
namespace {

namespace fs = std::filesystem;

class DiskSource final : public Source {
 public:
  explicit DiskSource(const fs::path& path)
      : size_(fs::file_size(path)), stream_(path, std::ios::binary) {}

  uint64_t size() const override { return size_; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(out.data()), static_cast<std::streamsize>(out.size()));
    if (!stream_) fail("the file can't be read");
  }

 private:
  uint64_t size_;
  mutable std::ifstream stream_;
};

class DiskFolder final : public Folder {
 public:
  explicit DiskFolder(fs::path path) : path_(std::move(path)) {}

  std::optional<Range> open(const std::string& path) const override {
    std::error_code ignored;
    if (!fs::is_regular_file(path_ / path, ignored)) return std::nullopt;
    return Range(cached_source(std::make_shared<DiskSource>(path_ / path)));
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const auto& entry : fs::directory_iterator(path_ / ".")) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

 private:
  fs::path path_;
};

InputShape parse_input(const std::string& text) {
  const size_t equals = text.rfind('=');
  Ints sizes;
  for (const std::string_view size : split(std::string_view(text).substr(equals + 1), ",")) {
    sizes.push_back(parse_integer(size).value_or(-1));
  }
  return {text.substr(0, equals), shape_of(sizes)};
}

void print_ops(const Model& model) {
  const auto text = [](const std::optional<uint64_t>& count) { return count ? cat(*count) : ""; };
  const std::vector<std::vector<Cost>> costs = node_costs(model);
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    for (NodeId node = 0; node < graph.nodes.size(); ++node) {
      const ops::CanonicalOp& op = canonical_ops(model, id)[node];
      const Cost& cost = costs[id][node];
      std::cout << cat(id, "\t", node, "\t", graph.nodes[node].title(), "\t", name_of(op.op), "\t",
                       text(cost.parameters), "\t", text(cost.weight_bytes), "\t", text(cost.macs),
                       "\t", text(cost.output_bytes), "\t",
                       datum_text(resolved_parameters(graph, op)));
      for (const ops::Activation& fused : fused_activations(graph.nodes[node], op)) {
        std::cout << " + " << name_of(fused.op);
      }
      std::cout << "\n";
    }
  }
  for (const Contradiction& found : contradictions(model)) {
    std::cerr << cat("node ", found.node, ": ", found.message, "\n");
  }
}

Model read_from_disk(const fs::path& path) {
  const DiskFolder folder(path.parent_path());
  const std::optional<Range> file = folder.open(path.filename());
  if (!file) fail(path.string(), " is not a file");
  return read_model(path.filename(), *file, folder);
}

void print_comparison(const std::vector<std::string>& arguments) {
  if (arguments.size() < 3) fail("usage: netloupe-native compare LEFT RIGHT [--json]");
  Model left = read_from_disk(arguments[1]);
  Model right = read_from_disk(arguments[2]);
  if (std::ranges::contains(arguments, "--scramble")) testing::scramble(right, 1);
  infer_shapes(left);
  infer_shapes(right);
  compare::Comparison comparison(left, right);
  for (const std::unique_ptr<Job> job = comparison.weights_job(); !job->done();) job->step();
  std::cout << (std::ranges::contains(arguments, "--json")
                    ? comparison.json()
                    : comparison.text(std::ranges::contains(arguments, "--all")));
}

void print_findings(const Model& model, bool is_strict) {
  const std::unique_ptr<Job> job = check::check_job(model, {.strict = is_strict});
  while (!job->done()) std::cout << job->step();
  std::cout << "\n";
}

void inspect(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) fail("usage: netloupe-native inspect FILE [--json]");
  const auto has = [&](const char* flag) { return std::ranges::contains(arguments, flag); };
  std::vector<InputShape> inputs;
  for (size_t index = 2; index + 1 < arguments.size(); ++index) {
    if (arguments[index] == "--input") inputs.push_back(parse_input(arguments[index + 1]));
  }

  Model model = read_from_disk(arguments[1]);
  if (has("--no-stored-shapes")) forget_stored_shapes(model);
  if (!has("--no-inference")) infer_shapes(model, inputs);
  if (arguments[0] == "check") return print_findings(model, has("--strict"));
  if (has("--ops")) return print_ops(model);
  std::cout << (has("--json") ? model_json(model, has("--simplify")) : testing::dump(model));
}

}  // namespace
}  // namespace netloupe

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments.front() == "compare") {
    netloupe::print_comparison(arguments);
  } else {
    netloupe::inspect(arguments);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
