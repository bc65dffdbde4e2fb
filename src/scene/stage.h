// The drawing of one model: the scene on show, what is marked in it, and each graph's open groups.
// Requests and answers are JSON, typed in web/src/picture/stage.ts.
#pragma once

#include <memory>
#include <string>

#include "model/model.h"

namespace netloupe::scene {

class Stage {
 public:
  explicit Stage(const Model& model);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage();

  // Shapes were inferred again. The scene keeps its layout until the next show().
  void model_changed();

  // {graph, options, overlay, toggle?, reveal?}: lays out a graph, and describes the scene.
  // The methods below it need a scene.
  std::string show(const std::string& request);
  // {selection?, highlight?}: changes those that are given.
  std::string mark(const std::string& request);
  // {area, pixel, origin}: what to draw.
  std::string view(const std::string& request);
  // {width, height}: the camera to start with.
  std::string opening(const std::string& request);
  // A target: where it is, and whether a folded group hides it.
  std::string locate(const std::string& request);
  // The rectangle in view: the target to hold in place.
  std::string anchor(const std::string& request);
  // {x, y, reach}: what is there.
  std::string pick(const std::string& request);
  // {value, view}: the place at the far end of the value's edges.
  std::string jump(const std::string& request);
  // {step, view}: moves the keyboard's focus, and describes its place.
  std::string step(const std::string& request);

  // {graph, options, overlay}: lays out a graph for export, beside the one on show.
  std::string begin_export(const std::string& request);
  // {export, piece}: the export is forgotten once a piece past its last is asked for.
  std::string export_piece(const std::string& request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace netloupe::scene
