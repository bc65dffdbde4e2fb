// All that TypeScript may ask of a Document. The build generates the interface `Document` from this
// list, so a new call takes a method and a line here.
#pragma once

#include "document/document.h"
#include "document/zip_listing.h"
#include "preview/tensor_image.h"
#include "report/jobs.h"
#include "seam/method.h"
#include "weights/tokenizer.h"
#include "weights/weights_view.h"

namespace netloupe {

// add(name, method, the names of its parameters)
void list_methods(const auto& add) {
  using seam::kMethod;
  using seam::kMethodOf;

  add("model", kMethod<&Document::describe_model>, "");
  add("graph", kMethod<&Document::describe_graph>, "graph");
  add("node", kMethod<&Document::describe_node>, "graph, node");
  add("value", kMethod<&Document::describe_value>, "graph, value");
  add("usage", kMethod<&Document::usage>, "graph");
  add("summary", kMethod<&Document::summary>, "");
  add("setInputs", kMethod<&Document::set_inputs>, "sizes");

  add("findNode", kMethod<&Document::find_node>, "graph, name");
  add("findValue", kMethod<&Document::find_value>, "graph, name");
  add("search", kMethod<&Document::search>, "query, offset, limit");
  add("findGroups", kMethod<&Document::find_groups>, "query");
  add("matches", kMethod<&Document::matches>, "query, graph");
  add("trace", kMethod<&Document::trace>, "graph, node, direction");

  add("elements", kMethod<&Document::elements>, "graph, value, window");

  add("locateWeights", kMethod<&Document::locate_weights>, "");
  add("touchWeight", kMethod<&Document::touch_weight>, "graph, value");
  add("smallConstantsText", kMethod<&Document::small_constants_text>, "");
  add("leaveOutWeights", kMethod<&Document::leave_out_weights>, "");

  add("columns", kMethodOf<&Document::columns, &overlay::Columns::describe>, "");
  add("layers", kMethod<&Document::layers>, "query");
  add("layersText", kMethod<&Document::layers_text>, "query");
  add("profile", kMethodOf<&Document::profile, &profile::ProfileOverlay::info>, "");

  using scene::Picture;
  add("show", kMethodOf<&Document::picture, &Picture::show>, "request");
  add("select", kMethodOf<&Document::picture, &Picture::select>, "target");
  add("highlight", kMethodOf<&Document::picture, &Picture::highlight>, "highlight");
  add("itemsIn", kMethodOf<&Document::picture, &Picture::items_in>, "area, pixel, origin");
  add("openingCamera", kMethodOf<&Document::picture, &Picture::opening_camera>, "screen");
  add("locate", kMethodOf<&Document::picture, &Picture::locate>, "target");
  add("anchor", kMethodOf<&Document::picture, &Picture::anchor>, "view");
  add("hitTest", kMethodOf<&Document::picture, &Picture::hit_test>, "point, reach");
  add("layerNodes", kMethod<&Document::layer_nodes>, "graph, node");
  add("focus", kMethodOf<&Document::picture, &Picture::focus>, "target");
  add("jump", kMethodOf<&Document::picture, &Picture::jump>, "value, view");
  add("step", kMethodOf<&Document::picture, &Picture::step>, "step, view");
  add("beginExport", kMethodOf<&Document::picture, &Picture::begin_export>, "request");
  add("exportPiece", kMethodOf<&Document::picture, &Picture::export_piece>, "id, piece");

  using deploy::Deployment;
  add("memory", kMethodOf<&Document::deployment, &Deployment::memory>, "query");
  add("setTarget", kMethodOf<&Document::deployment, &Deployment::set_target>, "name, text");
  add("target", kMethodOf<&Document::deployment, &Deployment::target>, "");
  add("cut", kMethodOf<&Document::deployment, &Deployment::cut>, "query");

  constexpr auto kCompared = &Document::compared;
  add("comparison", kMethodOf<kCompared, &ComparedDocument::summary>, "");
  add("compareWeights", kMethodOf<kCompared, &ComparedDocument::compare_weights>, "");
  add("comparisonRows", kMethodOf<kCompared, &ComparedDocument::list>, "offset, limit");
  add("comparisonRow", kMethodOf<kCompared, &ComparedDocument::row>, "id");
  add("comparisonRowOfNode", kMethodOf<kCompared, &ComparedDocument::row_of_node>,
      "side, graph, node");
  add("comparisonRowOfValue", kMethodOf<kCompared, &ComparedDocument::row_of_value>,
      "side, graph, value");
  add("comparedParameters", kMethodOf<kCompared, &ComparedDocument::parameters>, "id");
  add("comparedWeights", kMethodOf<kCompared, &ComparedDocument::weights>, "id, window");
  add("restoreComparison", kMethodOf<kCompared, &ComparedDocument::restore>, "summary, rows");
  add("comparisonText", kMethodOf<kCompared, &ComparedDocument::text>, "all");
  add("comparisonJson", kMethodOf<kCompared, &ComparedDocument::json>, "");

  using weights::Tokenizer;
  using weights::WeightsView;
  constexpr auto kWeights = &Document::weights_view;
  add("moduleRows", kMethodOf<kWeights, &WeightsView::rows>, "");
  add("treemap", kMethodOf<kWeights, &WeightsView::treemap>, "width, height, column");
  add("setModuleOpen", kMethodOf<kWeights, &WeightsView::set_open>, "module, open");
  add("revealModule", kMethodOf<kWeights, &WeightsView::reveal>, "module");
  add("revealTensor", kMethodOf<kWeights, &WeightsView::reveal_tensor>, "value");
  add("matchTensors", kMethodOf<kWeights, &WeightsView::match>, "values");
  add("chatTemplates", kMethodOf<&Document::tokenizer, &Tokenizer::chat_templates>, "");
  add("findTokens", kMethodOf<&Document::tokenizer, &Tokenizer::find_tokens>,
      "query, offset, limit");

  add("startJob", kMethod<&Document::start_job>, "request");
  add("startProfile", kMethod<&Document::start_profile>, "name, file");
  add("stepJob", kMethod<&Document::step_job>, "job");
  add("cancelJob", kMethod<&Document::cancel_job>, "job");
}

// What crosses the seam in no method's signature: the options to open with, and jobs' reports.
using OtherRecords = std::tuple<api::OpenOptions, api::Statistics, api::TensorImage,
                                api::WeightReport, api::ZipEntry>;

}  // namespace netloupe
