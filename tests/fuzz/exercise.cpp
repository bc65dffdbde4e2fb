#include "fuzz/exercise.h"

#include <algorithm>
#include <stdexcept>

#include "compare/comparison.h"
#include "document/document.h"
#include "seam/codec.h"
#include "weights/tokenizer.h"
#include "weights/weights_view.h"

namespace netloupe::testing {
namespace {

// A sparse tensor may rightly expand far beyond its file, and a user would cancel that.
constexpr uint64_t kMostElementsScanned = 1 << 16;
constexpr uint32_t kMostGraphsDrawn = 4;

// Damaged tensor data is an Error that the user reads.
template <class Work>
void allowing_errors(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (*error.what() == '\0') throw std::logic_error("an error without a message");
  }
}

void run_job(Document& document, const api::JobRequest& request) {
  const uint32_t job = document.start_job(request);
  for (bool done = false; !done;) done = document.step_job(job).done;
}

void decode(Document& document, GraphId graph, ValueId value, uint64_t count) {
  for (const bool dequantize : {false, true}) {
    const auto columns = static_cast<int64_t>(std::min<uint64_t>(count, 8));
    const int64_t stride = static_cast<int64_t>(count) - columns;
    document.elements(graph, value,
                      {.rows = 2, .columns = columns, .stride = stride, .dequantize = dequantize});
    if (count > kMostElementsScanned) continue;
    run_job(document, api::NpyRequest{.graph = graph, .value = value, .dequantize = dequantize});
    run_job(document,
            api::StatisticsRequest{.graph = graph, .value = value, .dequantize = dequantize});
    run_job(document, api::ImageRequest{.graph = graph, .value = value, .dequantize = dequantize});
  }
}

void draw(Document& document, const api::ShowRequest& request) {
  scene::Picture& picture = document.picture();
  picture.show(request);
  picture.opening_camera({800, 600});
  for (const double pixel : {1, 40}) picture.items_in({0, 0, 9999, 9999}, {pixel, pixel}, {});
}

void use(Document& document) {
  const std::vector<Graph>& graphs = document.model().graphs;
  uint64_t elements = 0;
  for (GraphId id = 0; id < graphs.size(); ++id) {
    const Graph& graph = graphs[id];
    seam::to_json(document.describe_graph(id));
    for (NodeId node = 0; node < graph.nodes.size(); ++node)
      seam::to_json(document.describe_node(id, node));
    if (!graph.nodes.empty()) document.trace(id, 0, api::TraceDirection::kDownstream);
    for (ValueId value = 0; value < graph.values.size(); ++value) {
      seam::to_json(document.describe_value(id, value));
      const TensorPtr& tensor = graph.values[value].tensor;
      const uint64_t count = tensor ? element_count(tensor->dims).value_or(0) : 0;
      if (tensor) allowing_errors([&] { decode(document, id, value, count); });
      if (tensor && tensor->unavailable.empty()) elements += count;
    }
    if (id >= kMostGraphsDrawn || is_weight_file(document.model())) continue;
    seam::to_json(document.deployment().memory({.graph = id}));
    seam::to_json(
        document.deployment().cut({.graph = id, .from = graph.inputs, .to = graph.outputs}));
    draw(document, {id, {.attributes = true, .names = true, .groups = view::GroupsMode::kNone}});
    const api::SceneOptions folded{.direction = api::FlowDirection::kHorizontal,
                                   .groups = view::GroupsMode::kAll,
                                   .simplify = view::SimplifyMode::kOn};
    draw(document, {id, folded, "parameters"});
  }

  if (is_weight_file(document.model())) {
    seam::to_json(document.weights_view().rows());
    seam::to_json(document.weights_view().treemap(600, 400, "weightBytes"));
    allowing_errors([&] { document.tokenizer().find_tokens("a", 0, 10); });
  }
  seam::to_json(document.describe_model());
  document.deployment().set_target("npu.txt", "Conv CONV_2D Convolution int8 Add");
  seam::to_json(document.deployment().target());
  document.summary();
  document.search("a", 0, 10);
  document.layers_text({.sort = "macs"});
  run_job(document, api::CsvRequest{});
  if (elements <= 16 * kMostElementsScanned) run_job(document, api::CheckRequest{});
  run_job(document, api::JsonRequest{});

  compare::Comparison comparison(document.model(), document.model());
  if (elements <= kMostElementsScanned) {
    for (const auto job = comparison.weights_job(); !job->done();) job->step();
  }
  comparison.text(true);
}

}  // namespace

void exercise(const File& model, const Folder& folder) {
  Document document(model.name, Range::of_text(model.bytes), folder);
  try {
    use(document);
  } catch (const Error& error) {
    throw std::logic_error(cat("a model that opened failed later: ", error.what()));
  }
}

}  // namespace netloupe::testing
