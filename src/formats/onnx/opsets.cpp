#include "formats/onnx/opsets.h"

#include "formats/onnx/schema.h"

namespace netloupe::onnx {
namespace {

constexpr std::string_view kDefaultDomain = "ai.onnx";
constexpr Limit kImports{10'000, "imported operator sets"};

}  // namespace

std::string read_domain(const proto::Field& field) {
  std::string domain = field.text();
  if (domain == kDefaultDomain) domain.clear();
  return domain;
}

void Opsets::import(const proto::Message& opset) {
  kImports.check(versions_.size() + 1);
  const std::string domain = read_domain(opset[opset_proto::kDomain]);
  domains_.assign(domain, static_cast<uint32_t>(versions_.size()));
  versions_.push_back(opset[opset_proto::kVersion].integer());
  descriptions_.push_back(cat(domain.empty() ? kDefaultDomain : domain, " ", versions_.back()));
}

int64_t Opsets::version(const std::string& domain) const {
  const uint32_t index = domains_.find(domain);
  if (index != kNone) return versions_[index];
  return model_opsets_ ? model_opsets_->version(domain) : INT64_MAX;
}

const Operator* Opsets::find(const Node& node) {
  const uint32_t known = node.domain.empty() ? types_.find(node.type) : kNone;
  if (known != kNone) return schemas_[known];

  // The table also offers near matches, but in ONNX those are other operators.
  const Operator* schema = operators_.find(node.type, node.domain, version(node.domain));
  // So is a standard operator's namesake in another domain, but a user's entry serves any.
  const bool is_own = schema && schema->name == node.type &&
                      (schema->domain == node.domain || operators_.owns(*schema));
  if (!is_own) schema = nullptr;
  if (node.domain.empty()) {
    types_.assign(node.type, static_cast<uint32_t>(schemas_.size()));
    schemas_.push_back(schema);
  }
  return schema;
}

}  // namespace netloupe::onnx
