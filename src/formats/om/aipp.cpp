#include "formats/om/aipp.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.h"

namespace netloupe::om {
namespace {

constexpr std::array kImageFormats{"UNDEFINED", "YUV420SP_U8",    "XRGB8888_U8",  "RGB888_U8",
                                   "YUV400_U8", "NC1HWC0DI_FP16", "NC1HWC0DI_S8", "ARGB8888_U8",
                                   "YUYV_U8",   "YUV422SP_U8",    "AYUV444_U8",   "RAW10",
                                   "RAW12",     "RAW16",          "RAW24"};
// HiAI's headers number the later ones in two ways.
constexpr size_t kFormatsOfHiai = 3;
constexpr int64_t kDynamicMode = 2;

std::string size_text(const Datum& aipp, std::string_view prefix) {
  return cat(aipp[cat(prefix, "_w")].as_int().value_or(0), "×",
             aipp[cat(prefix, "_h")].as_int().value_or(0));
}

// From YUV, red takes nothing of U, and blue nothing of V.
std::string conversion_text(const Datum& aipp) {
  const bool is_plain_yuv =
      aipp["input_format"].as_text().starts_with("YUV4") && aipp["rbuv_swap_switch"].as_int() != 1;
  const auto takes = [&](const char* factor) { return aipp[factor].as_int().value_or(0) != 0; };
  if (is_plain_yuv && takes("matrix_r0c1") != takes("matrix_r0c2")) {
    return takes("matrix_r0c2") ? "convert to RGB" : "convert to BGR";
  }
  return "convert the colours by a matrix";
}

std::vector<std::string> aipp_steps(const Datum& aipp) {
  const auto is_on = [&](const char* name) { return aipp[name].as_int() == 1; };
  std::vector<std::string> steps;
  if (aipp["src_image_size_w"].as_int() > 0) {
    steps.push_back(cat("take an image of ", size_text(aipp, "src_image_size")));
  }
  if (is_on("crop")) steps.push_back(cat("crop to ", size_text(aipp, "crop_size")));
  if (is_on("rbuv_swap_switch")) steps.emplace_back("swap R and B, or U and V");
  if (is_on("ax_swap_switch")) steps.emplace_back("move the first channel to the end");
  if (is_on("csc_switch")) steps.push_back(conversion_text(aipp));
  if (is_on("resize")) steps.push_back(cat("resize to ", size_text(aipp, "resize_output")));
  if (is_on("padding")) steps.emplace_back("pad");
  return steps;
}

// The chip computes (x - mean_chn - min_chn) * var_reci_chn.
Preprocessing aipp_preprocessing(const Datum& aipp) {
  Preprocessing stated{.source = "AIPP", .built_in = true};
  if (aipp["aipp_mode"].as_int() == kDynamicMode) {
    stated.steps = {"apply the AIPP settings that the caller gives with each image"};
    return stated;
  }
  const std::string_view format = aipp["input_format"].as_text();
  if (format != "UNDEFINED") stated.color_order = format;
  stated.steps = aipp_steps(aipp);
  for (size_t channel = 0; channel < (format == "YUV400_U8" ? 1 : 3); ++channel) {
    const auto number = [&](const char* name) { return aipp[cat(name, channel)].as_float(); };
    stated.mean.push_back(
        static_cast<float>(number("mean_chn_").value_or(0) + number("min_chn_").value_or(0)));
    stated.scale.push_back(number("var_reci_chn_").value_or(1));
  }
  return stated;
}

}  // namespace

Datum aipp_format(int64_t number, Family family) {
  const size_t known = family == Family::kAscend ? kImageFormats.size() : kFormatsOfHiai;
  if (number < 0 || std::cmp_greater_equal(number, known)) return number;
  return kImageFormats[static_cast<size_t>(number)];
}

void describe_aipp_inputs(Graph& graph) {
  for (const Node& node : graph.nodes) {
    const Datum& aipp = find(node.attributes, "aipp");
    if (aipp.fields().empty() || node.inputs.empty() || node.inputs[0].values.empty()) continue;
    Value& image = graph.values[node.inputs[0].values[0]];
    image.preprocessing = std::make_shared<const Preprocessing>(aipp_preprocessing(aipp));
  }
}

}  // namespace netloupe::om
