// Writes OpenVINO's XML and its weight file.
#pragma once

#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::openvino {

// An output port of a layer.
struct Source {
  size_t layer;
  size_t port;
  std::string precision;
  std::string sizes;  // "1,3,8,8"
};

struct LayerText {
  std::string type;
  std::string name;
  std::vector<Source> inputs;
  std::string sizes;
  std::string data;  // The attributes of <data>.
  std::string children;
  std::string port_attributes;
  std::string precision = "FP32";
  std::string version = "opset1";  // Empty before IR 10.
};

// A network or a body. Ids are not positions.
class Net {
 public:
  explicit Net(std::string& weights) : weights_(weights) {}

  Source add(const LayerText& layer) {
    const size_t id = next_id_ += 10;
    layers_ +=
        cat("<layer id='", id, "' name='", layer.name, "' type='", layer.type, "' ",
            layer.version.empty() ? "precision='" + layer.precision : "version='" + layer.version,
            "'>\n<data ", layer.data, "/>\n<input>");
    for (size_t index = 0; const Source& input : layer.inputs) {
      layers_ += cat("<port id='", index, "'>", dims(input.sizes), "</port>");
      edges_ += cat("<edge from-layer='", input.layer, "' from-port='", input.port, "' to-layer='",
                    id, "' to-port='", index++, "'/>\n");
    }
    layers_ += "</input>\n";
    if (layer.type != "Result") {
      layers_ += cat("<output><port id='", layer.inputs.size(), "' ", layer.port_attributes,
                     layer.version.empty() ? "" : " precision='" + layer.precision + "'", ">",
                     dims(layer.sizes), "</port></output>\n");
    }
    layers_ += layer.children + "</layer>\n";
    return {id, layer.inputs.size(), layer.precision, layer.sizes};
  }

  Source parameter(const std::string& name, const std::string& sizes) {
    return add({"Parameter", name, {}, sizes, cat("element_type='f32' shape='", sizes, "'")});
  }
  Source constant(const std::string& name, const char* type, const char* sizes,
                  const std::string& bytes) {
    return add({"Const",
                name,
                {},
                sizes,
                cat("element_type='", type, "' shape='", sizes, "' ", store(bytes))});
  }
  Source convert(const std::string& name, const Source& source) {
    return add({"Convert", name, {source}, source.sizes, "destination_type='f32'"});
  }
  Source result(const std::string& name, const Source& source) {
    return add({"Result", name, {source}});
  }

  // Appends to the weight file, and gives the attributes that point there.
  std::string store(const std::string& bytes) {
    weights_ += bytes;
    return cat("offset='", weights_.size() - bytes.size(), "' size='", bytes.size(), "'");
  }

  std::string body() const {
    return cat("<layers>\n", layers_, "</layers>\n<edges>\n", edges_, "</edges>\n");
  }

  Files files(const std::string& name, int version, const std::string& sections = "") const {
    return {{name + ".xml", cat("<?xml version='1.0'?>\n<net name='", name, "' version='", version,
                                "'>\n", body(), sections, "</net>\n")},
            {name + ".bin", weights_}};
  }

 private:
  static std::string dims(const std::string& sizes) {
    if (sizes.empty() || sizes == "...") return "";
    return cat("<dim>", replaced(replaced(sizes, "?", "-1"), ",", "</dim><dim>"), "</dim>");
  }

  std::string& weights_;
  std::string layers_;
  std::string edges_;
  size_t next_id_ = 0;
};

Files convnet();
Files compressed();
Files control();
Files old();

}  // namespace netloupe::testing::openvino
