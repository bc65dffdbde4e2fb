#include "formats/ncnn/lines.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe::ncnn {
namespace {

constexpr size_t kWordsBeforeBlobs = 4;

// Splits at white space, except inside a quoted value: 6="a b".
Words words_of(std::string_view line) {
  Words joined;
  bool is_in_quotes = false;
  for (const std::string_view word : words(line)) {
    if (is_in_quotes) {
      joined.back() = std::string_view(joined.back().begin(), word.end());
      is_in_quotes = !word.ends_with('"');
    } else {
      joined.push_back(word);
      is_in_quotes = word.contains("=\"") && std::ranges::count(word, '"') == 1;
    }
  }
  return joined;
}

// Hands out the lines that aren't blank.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(without_byte_order_mark(text)) {}

  size_t number() const { return number_; }

  // Empty at the end of the text.
  Words next() {
    while (!rest_.empty()) {
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(1, rest_.size()));
      ++number_;
      if (Words found = words_of(line); !found.empty()) return found;
    }
    return {};
  }

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

bool is_count(std::string_view word) { return parse_integer(word).value_or(-1) >= 0; }
bool is_magic_line(const Words& line) {
  return line.size() == 1 && parse_integer(line[0]) == kMagic;
}
bool is_counts_line(const Words& line) {
  return line.size() == 2 && is_count(line[0]) && is_count(line[1]);
}
bool is_layer_line(const Words& line) {
  return line.size() >= kWordsBeforeBlobs && !parse_real(line[0]) && is_count(line[2]) &&
         is_count(line[3]);
}

Line parse_line(const Words& all, size_t number) {
  if (!is_layer_line(all)) {
    fail("a layer starts with its type, its name and its numbers of inputs and outputs");
  }
  const int64_t inputs = *parse_integer(all[2]);
  const int64_t outputs = *parse_integer(all[3]);
  const auto following = static_cast<int64_t>(all.size() - kWordsBeforeBlobs);
  if (inputs > following || outputs > following - inputs) {
    fail("it claims ", inputs, " inputs and ", outputs, " outputs, but ", following,
         " words follow");
  }
  const auto first_input = all.begin() + kWordsBeforeBlobs;
  const auto first_output = first_input + static_cast<ptrdiff_t>(inputs);
  const auto first_parameter = first_output + static_cast<ptrdiff_t>(outputs);
  return {.number = number,
          .type = all[0],
          .name = all[1],
          .inputs = {first_input, first_output},
          .outputs = {first_output, first_parameter},
          .parameters = {first_parameter, all.end()}};
}

}  // namespace

bool is_text_graph(const Range& file) {
  const std::string head = file.head(512);
  LineReader reader(head);
  const Words first = reader.next();
  return is_magic_line(first) || (is_counts_line(first) && is_layer_line(reader.next()));
}

TextGraph parse_lines(std::string_view text, ModelBuilder& model) {
  TextGraph graph;
  LineReader reader(text);
  Words counts = reader.next();
  graph.has_magic = is_magic_line(counts);
  if (graph.has_magic) counts = reader.next();
  if (!is_counts_line(counts)) {
    fail("the numbers of layers and blobs should follow ", kMagic, ". The file may be cut short");
  }

  for (Words line = reader.next(); !line.empty(); line = reader.next()) {
    limits::kNodes.check(graph.lines.size() + 1);
    model.budget().spend(line.size() * sizeof(Attribute));
    within([&] { graph.lines.push_back(parse_line(line, reader.number())); }, "line ",
           reader.number());
  }

  const int64_t declared = *parse_integer(counts[0]);
  if (std::cmp_not_equal(declared, graph.lines.size())) {
    const bool is_short = std::cmp_greater(declared, graph.lines.size());
    model.warn(cat("The header counts ", declared, " layers, but the file has ", graph.lines.size(),
                   is_short ? ". It may be cut short." : ". ncnn would ignore the last ones."));
  }
  return graph;
}

}  // namespace netloupe::ncnn
