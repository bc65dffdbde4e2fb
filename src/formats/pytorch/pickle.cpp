#include "formats/pytorch/pickle.h"

#include <algorithm>
#include <bit>
#include <unordered_map>
#include <utility>

#include "io/error.h"

namespace netloupe::pytorch {
namespace {

constexpr Limit kPickleObjects{4'000'000, "objects in a pickle"};
constexpr Limit kPickleLine{1 << 20, "bytes in a line of a pickle"};
constexpr Limit kImports{10'000, "imports in a pickle"};
constexpr Limit kImportName{1000, "bytes in the name of an import"};

// clang-format off
enum class Opcode : uint8_t {
  kMark = '(', kStop = '.', kPop = '0', kPopMark = '1', kDup = '2', kFloat = 'F', kInt = 'I',
  kBinInt = 'J', kBinInt1 = 'K', kLong = 'L', kBinInt2 = 'M', kNone = 'N', kPersId = 'P',
  kBinPersId = 'Q', kReduce = 'R', kString = 'S', kBinString = 'T', kShortBinString = 'U',
  kUnicode = 'V', kBinUnicode = 'X', kAppend = 'a', kBuild = 'b', kGlobal = 'c', kDict = 'd',
  kEmptyDict = '}', kAppends = 'e', kGet = 'g', kBinGet = 'h', kInst = 'i', kLongBinGet = 'j',
  kList = 'l', kEmptyList = ']', kObj = 'o', kPut = 'p', kBinPut = 'q', kLongBinPut = 'r',
  kSetItem = 's', kTuple = 't', kEmptyTuple = ')', kSetItems = 'u', kBinFloat = 'G',
  kBinBytes = 'B', kShortBinBytes = 'C',
  kProto = 0x80, kNewObj, kExt1, kExt2, kExt4, kTuple1, kTuple2, kTuple3, kNewTrue, kNewFalse,
  kLong1, kLong4, kShortBinUnicode, kBinUnicode8, kBinBytes8, kEmptySet, kAddItems, kFrozenSet,
  kNewObjEx, kStackGlobal, kMemoize, kFrame, kByteArray8, kNextBuffer, kReadOnlyBuffer,
};
// clang-format on

using Ids = std::vector<ObjectId>;

class Machine {
 public:
  Machine(Cursor& cursor, Imports& imports, Budget& budget)
      : cursor_(cursor), imports_(imports), budget_(budget) {}

  Pickle run() {
    for (Opcode opcode = next_opcode(); opcode != Opcode::kStop; opcode = next_opcode()) {
      if (!push_plain(opcode) && !build_container(opcode) && !record_code(opcode) &&
          !keep_house(opcode)) {
        fail("the pickle has the unknown opcode ", hex(std::to_underlying(opcode)), " at byte ",
             hex(cursor_.position() - 1));
      }
    }
    pickle_.root = pop();
    return std::move(pickle_);
  }

 private:
  // Each of the next four carries out one group of opcodes, and gives false for the others.
  bool push_plain(Opcode opcode) {
    using enum Opcode;
    Datum value;
    switch (opcode) {
      case kNone:
      case kNextBuffer: break;
      case kNewTrue: value = true; break;
      case kNewFalse: value = false; break;
      case kBinInt: value = number<int32_t>(); break;
      case kBinInt1: value = number<uint8_t>(); break;
      case kBinInt2: value = number<uint16_t>(); break;
      case kLong1: value = long_integer(sized<uint8_t>()); break;
      case kLong4: value = long_integer(sized<uint32_t>()); break;
      case kBinFloat: value = std::bit_cast<double>(std::byteswap(number<uint64_t>())); break;
      case kShortBinString:
      case kShortBinUnicode: value = text(sized<uint8_t>()); break;
      case kBinString:
      case kBinUnicode: value = text(sized<uint32_t>()); break;
      case kBinUnicode8: value = text(sized<uint64_t>()); break;
      case kShortBinBytes: value = sized<uint8_t>(); break;
      case kBinBytes: value = sized<uint32_t>(); break;
      case kBinBytes8:
      case kByteArray8: value = sized<uint64_t>(); break;
      case kInt:
      case kLong:
      case kFloat: value = written_number(line()); break;
      case kString: value = unquoted(line()); break;
      case kUnicode: value = line(); break;
      default: return false;
    }
    push({.value = std::move(value)});
    return true;
  }

  bool build_container(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
      case kEmptyTuple:
      case kEmptyList:
      case kEmptySet: push({.kind = Object::kSequence}); break;
      case kTuple1: push({.kind = Object::kSequence, .items = pop_several(1)}); break;
      case kTuple2: push({.kind = Object::kSequence, .items = pop_several(2)}); break;
      case kTuple3: push({.kind = Object::kSequence, .items = pop_several(3)}); break;
      case kTuple:
      case kList:
      case kFrozenSet: push({.kind = Object::kSequence, .items = pop_to_mark()}); break;
      case kEmptyDict: push({.kind = Object::kDict}); break;
      case kDict: push({.kind = Object::kDict, .entries = pairs(pop_to_mark())}); break;
      case kAppend: append(pop_several(1)); break;
      case kAppends:
      case kAddItems: append(pop_to_mark()); break;
      case kSetItem: set_items(pop_several(2)); break;
      case kSetItems: set_items(pairs(pop_to_mark())); break;
      default: return false;
    }
    return true;
  }

  bool record_code(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
      case kGlobal: push_global(two_lines()); break;
      case kStackGlobal: push_global(name_on_stack()); break;
      case kExt1: push_global(cat("(extension ", number<uint8_t>(), ")")); break;
      case kExt2: push_global(cat("(extension ", number<uint16_t>(), ")")); break;
      case kExt4: push_global(cat("(extension ", number<int32_t>(), ")")); break;
      case kNewObjEx: pop(); [[fallthrough]];  // Its keyword arguments.
      case kNewObj:
      case kReduce: {
        const Ids call = pop_several(2);
        push_call(call[0], pickle_[call[1]].items);
        break;
      }
      case kInst: {
        push_global(two_lines());
        const ObjectId callee = pop();
        push_call(callee, pop_to_mark());
        break;
      }
      case kObj: {
        const Ids call = pop_to_mark();
        if (call.empty()) fail("the pickle makes an object without a class");
        push_call(call[0], {call.begin() + 1, call.end()});
        break;
      }
      case kBuild: {
        const ObjectId state = pop();
        pickle_.objects[top()].state = state;
        break;
      }
      case kPersId: push({.value = line()}); [[fallthrough]];
      case kBinPersId: push({.kind = Object::kPersistent, .items = pop_several(1)}); break;
      default: return false;
    }
    return true;
  }

  bool keep_house(Opcode opcode) {
    using enum Opcode;
    switch (opcode) {
      case kProto: number<uint8_t>(); break;
      case kFrame: number<uint64_t>(); break;
      case kReadOnlyBuffer: break;
      case kMark: marks_.push_back(stack_.size()); break;
      case kPopMark: pop_to_mark(); break;
      case kPop: pop_object_or_mark(); break;
      case kDup: stack_.push_back(top()); break;
      case kMemoize: remember(std::ssize(memo_)); break;
      case kBinPut: remember(number<uint8_t>()); break;
      case kLongBinPut: remember(number<uint32_t>()); break;
      case kPut: remember(parse_integer(line()).value_or(-1)); break;
      case kBinGet: recall(number<uint8_t>()); break;
      case kLongBinGet: recall(number<uint32_t>()); break;
      case kGet: recall(parse_integer(line()).value_or(-1)); break;
      default: return false;
    }
    return true;
  }

  // The input.

  Opcode next_opcode() {
    budget_.spend(sizeof(Object));
    return cursor_.read<Opcode>("the pickle's next opcode");
  }

  template <class Number>
  Number number() {
    return cursor_.read<Number>("a number of the pickle");
  }

  template <class Size>
  Range sized() {
    const Size size = number<Size>();
    return cursor_.take(size, "a string of the pickle");
  }

  // NumPy's arrays are such text, of any length, and are left in the file.
  Datum text(const Range& bytes) {
    if (bytes.size() > kPickleLine.most) return bytes;
    budget_.spend(bytes.size());
    return bytes.read_text();
  }

  std::string line() {
    std::string text;
    for (char next = number<char>(); next != '\n'; next = number<char>()) {
      text += next;
      kPickleLine.check(text.size());
    }
    budget_.spend(text.size());
    return text;
  }

  std::string two_lines() {
    const std::string module = line();
    return cat(module, ".", line());
  }

  // Little-endian, signed, and of any length.
  static Datum long_integer(const Range& bytes) {
    if (bytes.size() > sizeof(int64_t)) return bytes;
    const Bytes digits = bytes.read_all();
    uint64_t bits = !digits.empty() && digits.back() >= 0x80 ? UINT64_MAX : 0;
    for (size_t place = digits.size(); place-- > 0;) bits = bits << 8 | digits[place];
    return static_cast<int64_t>(bits);
  }

  static Datum written_number(std::string_view text) {
    if (text == "00" || text == "01") return text == "01";
    if (text.ends_with('L')) text.remove_suffix(1);
    if (const std::optional<int64_t> whole = parse_integer(text)) return *whole;
    if (const std::optional<double> real = parse_real(text)) return *real;
    return text;
  }

  static std::string unquoted(const std::string& text) {
    return text.size() < 2 ? text : text.substr(1, text.size() - 2);
  }

  // The stack.

  void push(Object object) {
    kPickleObjects.check(pickle_.objects.size() + 1);
    stack_.push_back(static_cast<ObjectId>(pickle_.objects.size()));
    pickle_.objects.push_back(std::move(object));
  }

  size_t size_above_mark() const { return stack_.size() - (marks_.empty() ? 0 : marks_.back()); }

  void require(size_t count) const {
    if (size_above_mark() >= count) return;
    fail("the pickle takes from an empty stack at byte ", hex(cursor_.position() - 1));
  }

  ObjectId top() const {
    require(1);
    return stack_.back();
  }

  ObjectId pop() { return pop_several(1)[0]; }

  Ids pop_several(size_t count) {
    require(count);
    Ids popped(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return popped;
  }

  Ids pop_to_mark() {
    if (marks_.empty()) fail("the pickle lacks a mark for byte ", hex(cursor_.position() - 1));
    Ids popped = pop_several(size_above_mark());
    marks_.pop_back();
    return popped;
  }

  void pop_object_or_mark() {
    if (size_above_mark() > 0) {
      pop();
    } else {
      pop_to_mark();
    }
  }

  void remember(int64_t key) { memo_[key] = top(); }

  void recall(int64_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) fail("the pickle recalls object ", key, ", which it never stored");
    stack_.push_back(found->second);
  }

  // The objects.

  static Ids pairs(Ids keys_and_values) {
    if (keys_and_values.size() % 2 != 0) fail("the pickle has a key without a value");
    return keys_and_values;
  }

  void append(const Ids& more) {
    Object& target = pickle_.objects[top()];
    Ids& list = target.kind == Object::kSequence ? target.items : target.appended;
    list.insert(list.end(), more.begin(), more.end());
  }

  void set_items(const Ids& more) {
    Ids& entries = pickle_.objects[top()].entries;
    entries.insert(entries.end(), more.begin(), more.end());
  }

  std::string name_on_stack() {
    const Ids parts = pop_several(2);
    for (const ObjectId part : parts) {
      const Object& object = pickle_[part];
      if (object.kind != Object::kPlain || !object.value.get<std::string>()) {
        return "(a name that is computed while loading)";
      }
    }
    return cat(pickle_[parts[0]].value.as_text(), ".", pickle_[parts[1]].value.as_text());
  }

  void push_global(const std::string& name) {
    imports_.add(name);
    budget_.spend(name.size());
    push({.kind = Object::kGlobal, .value = name});
  }

  void push_call(ObjectId callee, Ids arguments) {
    budget_.spend(sizeof(ObjectId) * arguments.size());
    push({.kind = Object::kCall, .callee = callee, .items = std::move(arguments)});
  }

  Cursor& cursor_;
  Imports& imports_;
  Budget& budget_;
  Pickle pickle_;
  Ids stack_;
  std::vector<size_t> marks_;  // Heights of the stack.
  std::unordered_map<int64_t, ObjectId> memo_;
};

}  // namespace

const Object& Pickle::operator[](ObjectId id) const {
  static const Object kNoObject;
  return id == kNone ? kNoObject : objects[id];
}

ObjectId Pickle::item(ObjectId id, size_t index) const {
  const std::vector<ObjectId>& items = (*this)[id].items;
  return index < items.size() ? items[index] : kNone;
}

ObjectId Pickle::entry(ObjectId id, std::string_view key) const {
  const std::vector<ObjectId>& entries = (*this)[id].entries;
  for (size_t index = 0; index < entries.size(); index += 2) {
    if (objects[entries[index]].value.as_text() == key) return entries[index + 1];
  }
  return kNone;
}

std::string_view Pickle::global_name(ObjectId id) const {
  return (*this)[id].kind == Object::kGlobal ? (*this)[id].value.as_text() : "";
}

void Imports::add(const std::string& name) {
  kImportName.check(name.size());
  const auto next = static_cast<uint32_t>(names_.size());
  if (known_.insert(name, next) != next) return;
  kImports.check(next + 1);
  names_.push_back(name);
}

Pickle read_pickle(Cursor& cursor, Imports& imports, Budget& budget) {
  return Machine(cursor, imports, budget).run();
}

}  // namespace netloupe::pytorch
