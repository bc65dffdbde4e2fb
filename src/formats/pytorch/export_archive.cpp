#include "formats/pytorch/export_archive.h"

#include <utility>

#include "formats/pytorch/checkpoint.h"
#include "formats/pytorch/export_graph.h"
#include "formats/pytorch/export_values.h"
#include "io/error.h"
#include "tensor/strided.h"

namespace netloupe::pytorch {
namespace {

// Before PyTorch 2.8 an archive has one program, under this name.
constexpr std::string_view kEarlyProgram = "serialized_exported_program.json";

class ExportedWeights {
 public:
  ExportedWeights(const Archive& archive, Imports& imports, ModelBuilder& model)
      : archive_(archive), imports_(imports), model_(model) {}

  // A configuration lists the weights of a folder, each in an entry of its own.
  void add_configured(std::string_view folder, std::string_view config) {
    const Datum json = archive_.json(cat(folder, config));
    for (const Attribute& weight : json["config"].fields()) {
      const std::string entry = cat(folder, weight.value["path_name"].as_text());
      const Datum& meta = weight.value["tensor_meta"];
      if (meta.is_null()) continue;  // An object rather than a tensor.
      if (weight.value["use_pickle"].as_int() != 1) {
        remember(weight.name, raw_tensor(entry, meta));
      } else if (const std::vector<Value> parts = checkpoint(entry); parts.size() == 1) {
        remember(weight.name, parts[0].tensor);
      }
    }
  }

  // Earlier releases have a whole checkpoint as one entry.
  void add_checkpoint(std::string_view entry) {
    for (const Value& value : checkpoint(entry)) remember(value.name, value.tensor);
  }

  TensorPtr operator()(std::string_view name) const {
    const uint32_t index = index_.find(name);
    return index == kNone ? nullptr : tensors_[index];
  }

 private:
  void remember(std::string_view name, TensorPtr tensor) {
    index_.assign(name, static_cast<uint32_t>(tensors_.size()));
    tensors_.push_back(std::move(tensor));
  }

  TensorPtr raw_tensor(const std::string& entry, const Datum& meta) const {
    Value described;
    describe_exported_tensor(meta, described);
    const std::optional<Ints> dims = sizes_of(*described.shape);
    const std::optional<Ints> strides = sizes_of(exported_shape(meta["strides"]));
    if (!dims || !strides) return nullptr;
    const int64_t offset = choice_in(meta["storage_offset"]).content.as_int().value_or(0);
    return strided_tensor(archive_.storage(entry, described.type), {*dims, *strides, offset});
  }

  std::vector<Value> checkpoint(std::string_view entry) {
    const std::optional<Range> bytes = archive_.find(entry);
    if (!bytes || bytes->empty()) return {};
    const auto read = [&] {
      return read_pickled_entry(Archive(*bytes, model_.budget()), "data", "", imports_, model_)
          .tensors;
    };
    return within(read, printable(entry));
  }

  const Archive& archive_;
  Imports& imports_;
  ModelBuilder& model_;
  NameIndex index_;
  std::vector<TensorPtr> tensors_;
};

void describe_program(const Datum& program, GraphBuilder& graph) {
  ModelBuilder& model = graph.model();
  const Datum& version = program["schema_version"];
  if (!version["major"].is_null()) {
    model.set_property("version",
                       cat(datum_text(version["major"]), ".", datum_text(version["minor"])));
  }
  if (const std::string_view release = program["torch_version"].as_text(); !release.empty()) {
    model.set_property("producer", cat("PyTorch ", release));
  }
  for (const Attribute& size : program["range_constraints"].fields()) {
    const auto bound = [&](std::string_view key) {
      return size.value[key].is_null() ? "" : datum_text(size.value[key]);
    };
    add(graph.graph().properties, cat("range of ", size.name),
        cat(bound("min_val"), "…", bound("max_val")));
  }
}

void read_program(const Archive& archive, const std::string& entry, const std::string& name,
                  const OperatorTable& operators, Imports& imports, ModelBuilder& model) {
  ExportedWeights weights(archive, imports, model);
  if (entry == kEarlyProgram) {
    for (const std::string_view part : {"state_dict", "constants"}) {
      weights.add_checkpoint(cat("serialized_", part, ".pt"));
      weights.add_checkpoint(cat("serialized_", part, ".json"));
    }
  } else {
    for (const std::string_view part : {"weights", "constants"}) {
      weights.add_checkpoint(cat("data/", part, "/", name, ".pt"));
      weights.add_configured(cat("data/", part, "/"), cat(name, "_", part, "_config.json"));
    }
  }
  const Datum program = archive.json(entry);
  GraphBuilder& graph = model.add_graph(name);
  describe_program(program, graph);
  within(
      [&] { read_exported_graph(program["graph_module"], std::cref(weights), operators, graph); },
      printable(entry));
}

}  // namespace

bool is_export_archive(const Archive& archive) {
  return archive.has("archive_format") || archive.has(kEarlyProgram);
}

void read_export_archive(const Archive& archive, const OperatorTable& operators, Imports& imports,
                         ModelBuilder& model) {
  constexpr std::string_view kFolder = "models/";
  constexpr std::string_view kEnding = ".json";
  model.model().title = "PyTorch export";
  for (const zip::Entry& entry : archive.entries()) {
    const std::string& path = entry.name;
    if (path == kEarlyProgram) {
      read_program(archive, path, "model", operators, imports, model);
    } else if (path.starts_with(kFolder) && path.ends_with(kEnding)) {
      const std::string name =
          path.substr(kFolder.size(), path.size() - kFolder.size() - kEnding.size());
      read_program(archive, path, name, operators, imports, model);
    }
  }
  if (archive.has_folder("data/aotinductor/")) {
    model.warn(
        "The archive holds machine code from AOTInductor, which is not shown. Loading the archive "
        "runs it.");
  } else if (model.graph_count() == 0) {
    model.warn("The archive holds no exported program.");
  }
}

}  // namespace netloupe::pytorch
