// The words of OpenVINO's XML: attributes, element types, shapes and nested settings.
#pragma once

#include <optional>
#include <pugixml.hpp>
#include <string_view>

#include "model/builder.h"

namespace netloupe::openvino {

using Element = pugi::xml_node;

// An attribute of the element; empty if it is absent.
std::string_view text(Element element, const char* name);
// Fails unless the attribute is a whole number of at least 0.
uint64_t count(Element element, const char* name);

// Takes both spellings: "f16" and "FP16".
ElementType element_type(std::string_view name);

// From a port's <dim> children.
Shape port_shape(Element port);
// From a "shape" attribute: "1,?,2..8". Nothing for "...", an unknown rank.
std::optional<Shape> parse_shape(std::string_view text);

// A flag, a number or a list of numbers if it reads as one, else the text.
Datum parse_setting(std::string_view text);

// Splits at commas, except those after a backslash.
std::vector<std::string> split_names(std::string_view text);

}  // namespace netloupe::openvino
