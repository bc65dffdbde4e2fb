// Layers that move elements without computing.
#include <algorithm>
#include <utility>

#include "formats/ncnn/layer_lowering.h"
#include "formats/ncnn/lower.h"

namespace netloupe::ncnn {
namespace {

// By order_type: the axes that become w, h, d and c. Lower ranks have the first orders, less d and
// c.
constexpr std::string_view kOrdersOfRank3 = "whc hwc wch cwh hcw chw";
constexpr std::string_view kOrdersOfRank4 =
    "whdc hwdc wdhc dwhc hdwc dhwc whcd hwcd wchd cwhd hcwd chwd "
    "wdch dwch wcdh cwdh dcwh cdwh hdcw dhcw hcdw chdw dchw cdhw";

// The items of "-1,*(0h,2),1c".
std::vector<std::string_view> expression_items(std::string_view text) {
  std::vector<std::string_view> items;
  size_t start = 0;
  int64_t depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += text[at] == '(' ? 1 : (text[at] == ')' ? -1 : 0);
    if (text[at] != ',' || depth != 0) continue;
    items.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  items.push_back(text.substr(start));
  return items;
}

class Movements : public LayerLowering {
 public:
  using LayerLowering::LayerLowering;

  void run() {
    const std::string& type = node_.schema->name;
    if (type == "Reshape") reshape();
    if (type == "Permute") permute();
    if (type == "Squeeze") squeeze();
    if (type == "Slice") slice();
    if (type == "Crop") crop();
    if (type == "Padding") padding();
    if (type == "Tile") tile();
    if (type == "Interp") interp();
  }

 private:
  // An expression lists sizes innermost first. Numbers and an input's sizes ("0w") are followed,
  // and arithmetic gives an unknown size.
  List expression_sizes(std::string_view expression) const {
    List sizes;
    for (const std::string_view item : expression_items(expression)) {
      const bool is_size = item.size() == 2 && item[0] >= '0' && item[0] <= '9' &&
                           std::string_view("whdc").contains(item[1]);
      if (is_size) {
        sizes.push_back(size_along(item[1], static_cast<size_t>(item[0] - '0')));
      } else {
        const std::optional<int64_t> size = parse_integer(item);
        sizes.push_back(size ? Datum(*size) : "?");
      }
    }
    std::ranges::reverse(sizes);
    return sizes;
  }

  void reshape() {
    constexpr int64_t kNoBatch = 233;
    if (number("input_batch_axis") != kNoBatch || number("output_batch_axis") != kNoBatch) {
      return put("shape", "?");
    }
    if (!text("shape_expr").empty()) return put("shape", expression_sizes(text("shape_expr")));
    std::string_view names = "cdhw";
    if (number("d") == kUnset) names = "chw";
    if (number("c") == kUnset) names = "hw";
    if (number("h") == kUnset) names = "w";
    List sizes;
    for (const char& letter : names) {
      const int64_t size = number({&letter, 1});
      sizes.push_back(size == 0 ? size_along(letter) : (size == kUnset ? -1 : size));
    }
    put("shape", std::move(sizes));
  }

  void permute() {
    const std::string_view names = axis_names();
    const std::vector<std::string_view> orders =
        words(rank() == 4 ? kOrdersOfRank4 : kOrdersOfRank3);
    const int64_t type = rank() == 1 ? 0 : number("order_type");
    if (names.empty() || type < 0 || type >= std::ssize(orders)) return put("order", "?");
    Ints order;
    for (const char letter : orders[static_cast<size_t>(type)].substr(0, names.size())) {
      if (!names.contains(letter)) return put("order", "?");
      order.insert(order.begin(), static_cast<int64_t>(names.find(letter)));
    }
    put("order", std::move(order));
  }

  // It leaves an axis whose size is not 1, and never gives a scalar.
  void squeeze() {
    const Shape sizes = shape();
    const Ints listed = list("axes");
    Ints axes;
    for (size_t axis = 0; axis < axis_names().size(); ++axis) {
      const auto index = static_cast<int64_t>(axis);
      const bool is_named = listed.empty()
                                ? flag(cat("squeeze_", axis_names().substr(axis, 1)))
                                : std::ranges::count(listed, index) +
                                          std::ranges::count(listed, index - std::ssize(sizes)) >
                                      0;
      if (is_named && !sizes[axis].is_number()) return put("axes", "?");
      if (is_named && sizes[axis].size == 1) axes.push_back(index);
    }
    if (sizes.empty()) return put("axes", "?");
    if (axes.size() == sizes.size()) axes.pop_back();
    if (axes.empty()) {
      spec_.kind = "identity";
    } else {
      put("axes", std::move(axes));
    }
  }

  void slice() {
    if (!list("indices").empty()) return put("points", "@indices");
    const Shape data = shape();
    const int64_t axis = number("axis") + (number("axis") < 0 ? std::ssize(data) : 0);
    int64_t rest = axis >= 0 && axis < std::ssize(data) ? data[static_cast<size_t>(axis)].size : -1;
    const Ints slices = list("slices");
    List sizes;
    for (int64_t size : slices) {
      const auto parts_left = static_cast<int64_t>(slices.size() - sizes.size());
      if (size == kUnset) size = rest < 0 ? -1 : rest / parts_left;
      sizes.push_back(size < 0 ? Datum("?") : size);
      rest = size < 0 || size > rest ? -1 : rest - size;
    }
    put("sizes", std::move(sizes));
  }

  void crop() {
    if (!text("starts_expr").empty() || (has_operand(1) && number("woffset") == kUnset)) {
      put("starts", "?");
      return put("ends", "?");
    }
    if (has_operand(1) || list("starts").empty()) return crop_by_offsets();
    Ints starts = list("starts");
    Ints ends = list("ends");
    std::ranges::replace(starts, kUnset, 0);
    std::ranges::replace(ends, kUnset, 0);
    put("starts", std::move(starts));
    put("ends", std::move(ends));
    put("zero_is_end", true);
    if (!list("axes").empty()) put("axes", "@axes");
  }

  // The sizes are those of a reference blob, or else parameters.
  void crop_by_offsets() {
    const Shape data = shape();
    const std::string_view names = axis_names();
    Ints starts;
    List sizes;
    for (size_t axis = 0; axis < names.size(); ++axis) {
      const std::string_view letter = names.substr(axis, 1);
      starts.push_back(number(cat(letter, "offset")));
      const int64_t wanted = number(cat("out", letter));
      if (has_operand(1)) {
        const bool keeps_channels = letter == "c" && rank(1) != 0 && rank(1) != rank(0);
        sizes.push_back(size_along(letter[0], keeps_channels ? 0 : 1));
      } else if (data[axis].is_number()) {
        const int64_t room = data[axis].size - starts.back() - number(cat(letter, "offset2"));
        sizes.emplace_back(wanted == kUnset ? room : std::min(wanted, room));
      } else {
        sizes.emplace_back("?");
      }
    }
    put("starts", std::move(starts));
    put("sizes", std::move(sizes));
  }

  // "front" and "behind" pad the third axis from the end.
  void padding() {
    Ints pads{number("front"),  number("behind"), number("top"),
              number("bottom"), number("left"),   number("right")};
    if (rank() == 4) pads.insert(pads.begin(), 2, 0);
    if (rank() < 3) pads.erase(pads.begin(), pads.end() - static_cast<ptrdiff_t>(2 * rank()));
    put("pads", std::move(pads));
    put("paired", true);
  }

  void tile() {
    if (!list("repeats").empty()) return put("repeats", "@repeats");
    Ints repeats(rank(), 1);
    const int64_t axis = rank() == 1 ? 0 : number("axis");
    if (axis >= 0 && axis < std::ssize(repeats))
      repeats[static_cast<size_t>(axis)] = number("tiles");
    put("repeats", std::move(repeats));
  }

  void interp() {
    List sizes;
    if (!text("size_expr").empty()) {
      sizes = expression_sizes(text("size_expr"));
    } else if (has_operand(1)) {
      sizes = {size_along('h', 1), size_along('w', 1)};
    } else if (flag("output_height") && flag("output_width")) {
      sizes = {"@output_height", "@output_width"};
    }
    // A vector becomes one image per element, and a matrix is resized along its rows.
    if (rank() == 1 && sizes.size() != 2) return put_output({"#0[0]", "?", "?"});
    if (rank() == 1) return put_output({"#0[0]", sizes[0], sizes[1]});
    const bool is_matrix = rank() == 2;
    put("axes", is_matrix ? Ints{-1} : Ints{-2, -1});
    if (sizes.empty()) {
      return put("scales",
                 is_matrix ? List{"@width_scale"} : List{"@height_scale", "@width_scale"});
    }
    put("sizes", is_matrix ? List{sizes.back()} : sizes);
  }
};

}  // namespace

void lower_movement(const Graph& graph, const Node& node, OpSpec& spec) {
  Movements(graph, node, spec).run();
}

}  // namespace netloupe::ncnn
