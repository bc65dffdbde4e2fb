// PyTorch's checkpoints, TorchScript files and export archives. Nothing in them is ever run.
// https://docs.pytorch.org/docs/stable/notes/serialization.html
#include "formats/pytorch/pytorch.h"

#include <algorithm>
#include <utility>

#include "formats/aten/lower.h"
#include "formats/pytorch/checkpoint.h"
#include "formats/pytorch/export_archive.h"
#include "formats/pytorch/imports.h"

namespace netloupe::pytorch {
namespace {

bool is_zip(const Range& file) { return file.has_bytes_at(0, "PK\x03\x04"); }

// The first entry tells even in a file that is cut short, and so has no directory.
std::string first_entry_name(const Range& file) {
  constexpr uint64_t kNameSizeAt = 26;
  constexpr uint64_t kNameAt = 30;
  return file.from(kNameAt, "a name").head(file.load<uint16_t>(kNameSizeAt, "a name's size"));
}

bool recognize(const Range& file) {
  if (!is_zip(file)) return is_legacy_stream(file);
  const std::string first = first_entry_name(file);
  return is_telltale_entry(first) || first.contains("/data/weights/weight_") ||
         std::ranges::any_of(zip::entries(file), is_telltale_entry, &zip::Entry::name);
}

void show_tensors(Contents contents, ModelBuilder& model) {
  GraphBuilder& graph = model.add_graph("");
  for (Value& tensor : contents.tensors) {
    if (tensor.tensor->damaged) model.warn("The data of some tensors is missing or damaged.");
    graph.add_value(std::move(tensor));
  }
  model.model().metadata = std::move(contents.settings);
  if (contents.tensors.empty()) model.warn("The file holds no tensors.");
}

class FileReader {
 public:
  FileReader(const Input& input, ModelBuilder& model) : input_(input), model_(model) {}

  void read() {
    const std::optional<std::string> failure = failure_of([&] { read_contents(); });
    if (!failure) return report_imports(imports_, is_script_, model_);
    // Python runs a damaged pickle up to the damage.
    const std::string risk = risk_of(imports_, is_script_);
    fail(*failure, risk.empty() ? "" : ". ", risk);
  }

 private:
  void read_contents() {
    if (!is_zip(input_.bytes)) {
      model_.model().title = "PyTorch checkpoint, legacy format";
      return show_checkpoint(read_legacy_stream(input_.bytes, imports_, model_));
    }
    const Archive archive(input_.bytes, model_.budget());
    if (is_export_archive(archive)) {
      read_export_archive(archive, input_.operators, imports_, model_);
    } else if (archive.has("constants.pkl") || !archive.has("data.pkl")) {
      read_script(archive);
    } else {
      model_.model().title = "PyTorch checkpoint";
      show_checkpoint(read_entry(archive, "data", ""));
    }
    note_other_imports(archive);
  }

  Contents read_entry(const Archive& archive, std::string_view name, const std::string& root_name) {
    read_pickles_.push_back(cat(name, ".pkl"));
    return read_pickled_entry(archive, name, root_name, imports_, model_);
  }

  void show_checkpoint(Contents contents) {
    if (contents.has_modules) {
      model_.warn(
          "The file holds modules, but not their code, so it has no graph. To see one, export the "
          "model with torch.export.");
    }
    show_tensors(std::move(contents), model_);
  }

  void read_script(const Archive& archive) {
    is_script_ = true;
    model_.model().title = archive.has("bytecode.pkl") ? "TorchScript for mobile" : "TorchScript";
    model_.warn(
        "The graph of a TorchScript file is not drawn, only its tensors are shown. The graph is "
        "stored as code, which PyTorch runs.");
    if (!archive.has("data.pkl")) return show_tensors(read_early_script(archive, model_), model_);
    Contents contents = read_entry(archive, "data", "");
    for (Value& constant : read_entry(archive, "constants", "CONSTANTS").tensors) {
      contents.tensors.push_back(std::move(constant));
    }
    show_tensors(std::move(contents), model_);
  }

  // Loaders also unpickle entries that hold no weights, such as the example inputs of an export.
  void note_other_imports(const Archive& archive) {
    for (const zip::Entry& entry : archive.entries()) {
      if (std::ranges::contains(read_pickles_, entry.name)) continue;
      if (const auto failure = failure_of([&] { note_imports_of(entry); })) {
        model_.warn(cat("The list of imports may be incomplete, since the entry ",
                        in_quotes(entry.name), " can't be read: ", *failure, "."));
      }
    }
  }

  void note_imports_of(const zip::Entry& entry) {
    const std::string name = lowercase(entry.name);
    const auto note = [&](const zip::Entry& pickle) {
      Cursor cursor(pickle.data());
      read_pickle(cursor, imports_, model_.budget());
    };
    if (name.ends_with(".pkl")) return note(entry);
    if (entry.size == 0 || (!name.ends_with(".pt") && !name.contains("_obj_"))) return;
    if (is_legacy_stream(entry.data())) {
      read_legacy_stream(entry.data(), imports_, model_);
    } else if (!is_zip(entry.data())) {
      note(entry);
    } else {
      for (const zip::Entry& inner : zip::entries(entry.data())) {
        model_.budget().spend(sizeof inner);
        if (lowercase(inner.name).ends_with(".pkl")) note(inner);
      }
    }
  }

  const Input& input_;
  ModelBuilder& model_;
  Imports imports_;
  std::vector<std::string> read_pickles_;
  bool is_script_ = false;
};

void read(const Input& input, ModelBuilder& model) { FileReader(input, model).read(); }

}  // namespace

const Format kFormat{.name = "pytorch", .recognize = recognize, .read = read, .lower = aten::lower};

}  // namespace netloupe::pytorch
