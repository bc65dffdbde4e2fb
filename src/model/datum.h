// The value of an attribute or a property. Parsed JSON takes this form too.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/range.h"
#include "model/shape.h"
#include "model/tensor.h"

namespace netloupe {

class Datum;
struct Attribute;
using List = std::vector<Datum>;
using Attributes = std::vector<Attribute>;

// Nothing, a bool, a number, text (an enum's name too), numbers, a list, a record, opaque bytes or
// a tensor. Special members are out of line, which keeps the module small.
class Datum {
 public:
  Datum();
  template <std::same_as<bool> Bool>
  Datum(Bool flag) : Datum(Flag{flag}) {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Datum(Integer number) : Datum(static_cast<int64_t>(number)) {}
  Datum(int64_t number);
  Datum(double number);
  Datum(std::string text);
  Datum(std::string_view text);
  Datum(const char* text);
  Datum(Ints numbers);
  Datum(Floats numbers);
  Datum(const std::vector<std::string>& texts);
  Datum(List items);
  Datum(Attributes fields);
  Datum(Range bytes);
  Datum(TensorPtr tensor);

  Datum(const Datum& other);
  Datum(Datum&& other) noexcept;
  Datum& operator=(const Datum& other);
  Datum& operator=(Datum&& other) noexcept;
  ~Datum();

  // get<bool>, <int64_t>, <double>, <std::string>, <Ints>, <Floats>, <List>, <Attributes>,
  // <Range> or <TensorPtr>; null if it holds something else.
  template <class Type>
  const Type* get() const {
    return std::get_if<Type>(&content_);
  }
  bool is_null() const { return content_.index() == 0; }

  // Lenient views: bools and whole floats are integers, and one number is a list of one.
  // What doesn't fit gives nothing, or an empty result.
  std::optional<int64_t> as_int() const;
  std::optional<double> as_float() const;
  std::string_view as_text() const;
  Ints as_ints() const;
  Floats as_floats() const;
  std::span<const Datum> items() const;       // Of a List.
  std::span<const Attribute> fields() const;  // Of a record.
  // A record's field; a null Datum if there is none, so that look-ups chain.
  const Datum& operator[](std::string_view name) const;

 private:
  struct Flag {
    bool value;
  };
  explicit Datum(Flag flag);

  std::variant<std::monostate, bool, int64_t, double, std::string, Ints, Floats, List, Attributes,
               Range, TensorPtr>
      content_;
};

enum class Role : uint8_t {
  kOrdinary,
  kDefault,  // Has the operator's default value.
  kDetail,   // The compiler's own business; shown folded away.
};

struct Attribute {
  std::string name;
  Datum value;
  Role role = Role::kOrdinary;
};

// The first attribute of that name, or a null Datum.
const Datum& find(std::span<const Attribute> attributes, std::string_view name);
void add(Attributes& attributes, std::string_view name, Datum value, Role role = Role::kOrdinary);
// Replaces the first attribute of that name, or adds one.
void set(Attributes& attributes, std::string_view name, Datum value);

// Equal as a person would judge: 1, 1.0 and true agree, and so do a float and its decimal.
bool same_value(const Datum& left, const Datum& right);
// One line for people, cut off with "…" after about `longest` bytes. Not yet printable().
std::string datum_text(const Datum& datum, size_t longest = 200);
// Roughly the memory that it takes.
uint64_t footprint(const Datum& datum);

}  // namespace netloupe
