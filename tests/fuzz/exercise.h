#pragma once

#include "support/sample.h"

namespace netloupe::testing {

// Opens the files and does all that a user could: infers, groups, lays out, describes, decodes the
// tensors and writes every report. Throws the Error of a refused model, and no other.
void exercise(const File& model, const Folder& folder);

}  // namespace netloupe::testing
