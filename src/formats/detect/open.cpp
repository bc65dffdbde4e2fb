#include "formats/detect/open.h"

#include <algorithm>
#include <array>
#include <memory>

#include "format_list.h"
#include "formats/detect/mistakes.h"
#include "formats/reader/asset.h"
#include "formats/reader/encoding.h"
#include "io/on_demand.h"
#include "ops/check_entry.h"

namespace netloupe {
namespace {

bool accepts(const Format& format, const Range& file) {
  try {
    return format.recognize(file);
  } catch (const Error&) {
    return false;
  }
}

void load_user_table(const UserTable& table, OperatorTable& operators, ModelBuilder& model) {
  const auto check = [&](const Datum& given, const Operator& entry) {
    if (given["kind"].is_null() && given["parameters"].is_null()) return;
    for (const std::string& problem : ops::entry_problems(entry.kind, given["parameters"])) {
      model.warn(cat(printable(table.name), ", entry ", in_quotes(entry.name), ": ", problem));
    }
  };
  if (is_utf16(table.json)) fail(printable(table.name), ": ", kIsUtf16);
  within([&] { operators.load(table.json, check); }, printable(table.name));
}

}  // namespace

std::span<const Format* const> formats() { return kFormats; }

const Format* recognize(const Range& file) {
  for (const Format* format : kFormats) {
    if (accepts(*format, file)) return format;
  }
  return nullptr;
}

const OperatorTable& built_in_operators(const Format& format) {
  static std::array<OperatorTable, kFormats.size()> tables;
  const auto index = std::ranges::find(kFormats, &format) - kFormats.begin();
  OperatorTable& table = tables[index];
  if (table.empty()) {
    for (const std::string_view name : words(kFormatTables[index])) {
      table.load_on_demand(asset(cat(name, ".json")));
    }
  }
  return table;
}

Model read_model(const std::string& name, const Range& file, const Folder& folder,
                 const std::vector<UserTable>& user_tables) {
  const std::string place = name.empty() ? "the file" : printable(name);
  // Reading comes first, so that a failing host isn't mistaken for an unknown format.
  within([&] { file.head(1); }, place);
  const Format* format = recognize(file);
  if (!format) fail(place, ": ", on_demand<why_not_a_model>(name, file));

  const auto operators = std::make_shared<OperatorTable>(&built_in_operators(*format));
  ModelBuilder builder(file.size());
  for (const UserTable& table : user_tables) on_demand<load_user_table>(table, *operators, builder);
  builder.model().format = format->name;
  builder.model().lower = format->lower;
  builder.model().schemas = operators;
  return within(
      [&] {
        format->read({name, file, folder, *operators}, builder);
        return builder.finish();
      },
      place);
}

std::string documentation_url(const Model& model, const Node& node) {
  if (!node.schema) return "";
  const std::string& url = node.schema->url;
  // A user's table must not be able to put a javascript: link on the page.
  if (url.starts_with("https://") || url.starts_with("http://")) return url;
  for (const Format* format : kFormats) {
    if (format->name == model.format && format->documentation) return format->documentation(node);
  }
  return "";
}

}  // namespace netloupe
