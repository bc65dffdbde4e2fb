// What torch.save and torch.jit.save write: a pickle, and the storages of its tensors.
#pragma once

#include "formats/pytorch/archive.h"
#include "formats/pytorch/contents.h"

namespace netloupe::pytorch {

// The entry NAME.pkl, whose storages are in the folder NAME.
Contents read_pickled_entry(const Archive& archive, std::string_view name,
                            const std::string& root_name, Imports& imports, ModelBuilder& model);

// The format before PyTorch 1.6: several pickles and then the storages, in one stream.
bool is_legacy_stream(const Range& file);
Contents read_legacy_stream(const Range& file, Imports& imports, ModelBuilder& model);

// TorchScript of 2019, which lists its modules and tensors in model.json.
Contents read_early_script(const Archive& archive, ModelBuilder& model);

}  // namespace netloupe::pytorch
