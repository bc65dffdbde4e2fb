#include "json/parse.h"
#include "json/writer.h"
#include "registry/operator_table.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

OperatorTable table_of(const char* json, const OperatorTable* base = nullptr) {
  OperatorTable table(base);
  table.load(json);
  return table;
}

TEST(Registry, TakesTablesAsPeopleWriteThem) {
  const OperatorTable table = table_of(
      "\xEF\xBB\xBF[\r\n"
      R"({"name": "Concat", "operator": 10, "inputs": [{"name": "a", "list": true},
            {"name": "b", "option": "variadic"}, {"name": "c", "type": "Tensor[]"}, {"name": "d"}]},
          {"name": " Exp", "identifier": 7},
          {"name": "Exp", "attributes": [{"name": "\u00a0base ", "visible": false}]}])");
  std::vector<bool> variadic;
  for (const PortSchema& port : table.find(10)->inputs) variadic.push_back(port.variadic);
  EXPECT_THAT(variadic, ::testing::ElementsAre(true, true, true, false));
  EXPECT_EQ(table.find(7), table.find("Exp"));
  EXPECT_FALSE(table.find("Exp")->attribute("base")->visible);
  EXPECT_EQ(table.find("CON_CAT"), table.find(10));
  EXPECT_EQ(table.find("Missing"), nullptr);
}

TEST(Registry, ChoosesByDomainAndVersion) {
  const OperatorTable table = table_of(R"([
      {"name": "Clip", "since": 6, "category": "Activation", "inputs": ["x"]},
      {"name": "Clip", "since": 11, "inputs": ["x", "min", "max"]},
      {"name": "Clip", "domain": "vendor", "inputs": ["a", "b"]}])");
  EXPECT_EQ(table.find("Clip", "", 5), nullptr);
  EXPECT_EQ(table.find("Clip", "", 10)->inputs.size(), 1);
  EXPECT_EQ(table.find("Clip", "", 20)->inputs.size(), 3);
  EXPECT_EQ(table.find("Clip", "", 20)->category, "Activation");
  EXPECT_EQ(table.find("Clip", "vendor")->inputs.size(), 2);
}

TEST(Registry, AnOverlayKeepsWhatItLeavesOut) {
  const OperatorTable base = table_of(R"([
      {"name": "Pad", "number": 3, "category": "Tensor", "inputs": ["x"]},
      {"name": "Pad", "since": 11, "inputs": ["x", "pads"]}, {"name": "Relu"}])");
  const OperatorTable own = table_of(R"([{"name": "Pad", "category": "Custom"}])", &base);
  EXPECT_EQ(own.find(3)->category, "Custom");
  EXPECT_EQ(own.find("Pad", "", 13)->category, "Custom");
  EXPECT_EQ(own.find("Pad", "", 13)->inputs.size(), 2);
  EXPECT_EQ(own.find("Pad", "", 2)->inputs.size(), 1);
  EXPECT_EQ(own.find("Relu"), base.find("Relu"));
}

TEST(Registry, ParsesOnlyTheEntriesThatAreLookedUp) {
  OperatorTable table;
  table.load_on_demand(R"([
      {"name":"Pad","number":3,"description":"A \"}\" or {.","inputs":[{"name":"x"}]},
      {"name":"Broken","inputs":3},

      {"name":"Pad","since":11,"inputs":["x","pads"]}
  ])");
  EXPECT_EQ(table.find("Pad", "", 2)->inputs.size(), 1);
  EXPECT_EQ(table.find(3)->inputs.size(), 2);
  EXPECT_THAT([&] { table.find("Broken"); }, FailsWith("must be an array"));
}

TEST(Registry, RefusesABuiltInTableThatItCannotIndex) {
  for (const char* json : {R"({"number":3,"name":"Pad"})", "{\"name\":\"Pad\",\n\"number\":3}"}) {
    EXPECT_THAT([&] { OperatorTable().load_on_demand(json); }, FailsWith("each entry on one line"));
  }
}

TEST(Registry, NamesTheFaultInATable) {
  EXPECT_THAT([] { table_of("{}"); }, FailsWith("must be a JSON array"));
  EXPECT_THAT([] { table_of(R"([{"name": "A"}, {}])"); }, FailsWith("entry 2 has no \"name\""));
  EXPECT_THAT([] { table_of(R"([{"name": "A", "inputs": 3}])"); },
              FailsWith(R"(entry "A": "inputs" must be an array)"));
  EXPECT_THAT([] { table_of("[\n {\"name\": \"A\",}]"); }, FailsWith("line 2, column 15"));
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_THAT([] { parse_json(std::string(100000, '[')); }, FailsWith("levels of nested data"));
}

TEST(Json, WritesAsStringsWhatJavaScriptCannotHold) {
  JsonWriter json;
  json.value(List{INT64_MAX, 9007199254740991, std::nan(""), 0.1F, "\x1b é \xff"});
  EXPECT_EQ(json.take(),
            R"(["9223372036854775807",9007199254740991,"NaN",0.1,"\u001B \u00E9 \uFFFD"])");
}

}  // namespace
}  // namespace netloupe::testing
