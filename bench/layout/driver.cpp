// The layout alone as a WebAssembly module, for ours.mjs.
#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <emscripten/val.h>

#include "layout/layout.h"

namespace {

using emscripten::convertJSArrayToNumberVector;
using emscripten::val;
using namespace netloupe::layout;

// Boxes come as width and height, and edges as from, to and trunk, each in one flat array.
Drawing lay_out_arrays(const val& boxes, const val& edges, const val& gaps) {
  BoxGraph graph;
  const std::vector<double> sizes = convertJSArrayToNumberVector<double>(boxes);
  for (size_t at = 0; at < sizes.size(); at += 2) graph.boxes.push_back({sizes[at], sizes[at + 1]});
  const std::vector<uint32_t> ends = convertJSArrayToNumberVector<uint32_t>(edges);
  for (size_t at = 0; at < ends.size(); at += 3) {
    graph.edges.push_back({ends[at], ends[at + 1], ends[at + 2]});
  }
  return lay_out(graph, {.layer_gap = gaps["layerGap"].as<double>(),
                         .box_gap = gaps["boxGap"].as<double>(),
                         .line_gap = gaps["lineGap"].as<double>()});
}

val pieces(const Drawing& drawing) {
  val list = val::array();
  for (const Piece& piece : drawing.pieces) {
    val chain = val::array();
    for (uint32_t index = 0; index < piece.point_count; ++index) {
      const Point& point = drawing.points[piece.first_point + index];
      chain.call<void>("push", val::array(std::vector{point.x, point.y}));
    }
    val entry = val::object();
    entry.set("edge", piece.edge);
    entry.set("chain", chain);
    list.call<void>("push", entry);
  }
  return list;
}

}  // namespace

EMSCRIPTEN_BINDINGS(layout) {
  emscripten::class_<Drawing>("Drawing").function("pieces", &pieces);
  emscripten::function("layOut", &lay_out_arrays);
  emscripten::function("heapSize", &emscripten_get_heap_size);
}
