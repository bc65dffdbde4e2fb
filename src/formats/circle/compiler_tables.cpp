#include "formats/circle/compiler_tables.h"

#include <utility>

#include "formats/flat/attributes.h"
#include "formats/lite/metadata.h"

namespace netloupe::circle {
namespace {

// The tables are a count, and then entries of an id, a length and that many units.
struct Entry {
  uint32_t id;
  Range content;
};

Entry take_entry(Cursor& cursor, uint64_t unit_size) {
  const auto id = cursor.read<uint32_t>("an entry's id");
  const auto length = cursor.read<uint32_t>("an entry's length");
  return {id, cursor.take(length * unit_size, "an entry")};
}

Ints numbers_of(const Entry& entry, Budget& budget) {
  budget.spend(entry.content.size() * sizeof(std::string));
  Ints numbers;
  for (Cursor cursor(entry.content); !cursor.at_end();) {
    numbers.push_back(cursor.read<uint32_t>("a number"));
  }
  return numbers;
}

struct TableReader {
  flat::Schema schema;
  ModelBuilder& model;
  Attributes sources;  // The names of the original layers, under their ids.
  NameIndex source_index;

  // An entry's id is the position of an operator.
  Node& node_of(const Entry& entry) const {
    if (model.graph_count() == 0) fail("there are no operators");
    std::vector<Node>& nodes = model.graph(0).graph().nodes;
    return nodes[checked_index(entry.id, nodes.size(), "an operator's index", "operators")];
  }

  void add_source(const Entry& entry) {
    model.budget().spend(sizeof(Attribute) + entry.content.size());
    source_index.insert(cat(entry.id), static_cast<uint32_t>(sources.size()));
    add(sources, cat(entry.id), Cursor(entry.content).padded_text(entry.content.size(), "a name"));
  }

  void add_origins(const Entry& entry) const {
    Node& node = node_of(entry);
    for (const int64_t id : numbers_of(entry, model.budget())) {
      const uint32_t index = source_index.find(cat(id));
      if (index == kNone) fail("no source has the id ", id);
      model.budget().spend(sources[index].value.as_text().size());
      node.source_layers.emplace_back(sources[index].value.as_text());
    }
  }

  void add_plan(const Entry& entry) const {
    add(node_of(entry).attributes, "execution plan", numbers_of(entry, model.budget()),
        Role::kDetail);
  }

  Datum read(std::string_view name, const Range& bytes) {
    if (name == "CIRCLE_TRAINING") {
      const flat::Image image(bytes, schema, model.budget(), {.root = "Training"});
      return flat::attributes_of(
          image, &image.root<flatbuffers::Table>(), schema.table("Training"), model,
          [](std::string_view, std::string_view field) { return field.ends_with("_type"); });
    }
    Cursor cursor(bytes);
    const auto count = cursor.read<uint32_t>("the count of entries");
    for (uint32_t index = 0; index < count; ++index) {
      if (name == "ONE_source_table") {
        add_source(take_entry(cursor, 1));
      } else if (name == "ONE_op_table") {
        add_origins(take_entry(cursor, sizeof(uint32_t)));
      } else {
        add_plan(take_entry(cursor, sizeof(uint32_t)));
      }
    }
    return name == "ONE_source_table" ? Datum(sources) : Datum(cat(count, " operators"));
  }
};

}  // namespace

void read_compiler_tables(flat::Schema schema, ModelBuilder& model) {
  TableReader reader{schema, model};
  Attributes& metadata = model.model().metadata;
  for (const std::string_view name :
       {"CIRCLE_TRAINING", "ONE_source_table", "ONE_op_table", "ONE_execution_plan_table"}) {
    const auto* bytes = find(metadata, name).get<Range>();
    try {
      if (bytes) set(metadata, name, reader.read(name, *bytes));
    } catch (const Error& error) {
      lite::warn_of_damaged_metadata(model, name, error);
    }
  }
}

}  // namespace netloupe::circle
