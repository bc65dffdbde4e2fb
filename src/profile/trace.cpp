#include "profile/trace.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/job.h"
#include "io/limits.h"
#include "model/datum.h"
#include "profile/kernel_times.h"

namespace netloupe::profile {
namespace {

// The method names of this class and the next are RapidJSON's.
class RangeStream {
 public:
  using Ch = char;

  explicit RangeStream(Range range) : range_(std::move(range)) { refill(); }

  uint64_t position() const { return start_ + next_; }
  uint64_t size() const { return range_.size(); }

  char Peek() const { return next_ < page_.size() ? static_cast<char>(page_[next_]) : '\0'; }
  char Take() {
    const char letter = Peek();
    if (next_ == page_.size()) return letter;
    ++next_;
    if (next_ == page_.size()) refill();
    return letter;
  }
  size_t Tell() const { return static_cast<size_t>(position()); }
  // Only parsing in place writes.
  char* PutBegin() { return nullptr; }
  void Put(char /*letter*/) {}
  size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  void refill() {
    constexpr uint64_t kPageBytes = 1 << 20;
    start_ += page_.size();
    next_ = 0;
    page_.resize(static_cast<size_t>(std::min(kPageBytes, range_.size() - start_)));
    range_.read(start_, page_, "the trace");
  }

  Range range_;
  Bytes page_;
  uint64_t start_ = 0;
  size_t next_ = 0;
};

// The events are the objects of the outermost array, which an object may wrap.
class EventHandler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, EventHandler> {
 public:
  explicit EventHandler(KernelTimes& times) : times_(times) {}

  bool StartObject() {
    if (enter() == 1) event_ = {};
    return true;
  }
  bool EndObject(rapidjson::SizeType /*size*/) {
    if (level() == 1) times_.add(event_);
    --depth_;
    return true;
  }
  bool StartArray() {
    const int64_t level = enter();
    if (list_depth_ == 0) list_depth_ = depth_;
    std::vector<Ints>* shapes = open_shapes();
    if (level == kShapeLevel && shapes && shapes->size() < kMostShapes) shapes->emplace_back();
    return true;
  }
  bool EndArray(rapidjson::SizeType /*size*/) {
    if (depth_-- == list_depth_) list_depth_ = 0;
    return true;
  }
  bool Key(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    if (level() <= 2) key_.assign(text, size);
    return true;
  }
  // Numbers arrive here too, as text.
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    const std::string_view value(text, size);
    if (level() == 1) read_field(value);
    if (level() == 2) read_argument(value);
    if (level() == kShapeLevel) read_size(value);
    return true;
  }

 private:
  // event, args, "input_type_shape": [{"float": [1, 3]}]
  static constexpr int64_t kShapeLevel = 5;
  static constexpr size_t kMostShapes = 16;

  int64_t level() const { return list_depth_ == 0 ? 0 : depth_ - list_depth_; }

  int64_t enter() {
    limits::kNesting.check(++depth_);
    return level();
  }

  std::vector<Ints>* open_shapes() {
    if (key_ == "input_type_shape") return &event_.input_shapes;
    return key_ == "output_type_shape" ? &event_.output_shapes : nullptr;
  }

  void read_field(std::string_view value) {
    if (key_ == "cat") event_.category = value;
    if (key_ == "name") event_.name = value;
    if (key_ == "tid") event_.thread = value;
    if (key_ == "ts") event_.start = parse_real(value).value_or(0);
    if (key_ == "dur") event_.duration = parse_real(value).value_or(0);
  }

  void read_argument(std::string_view value) {
    if (key_ == "op_name") event_.type = value;
    if (key_ == "provider") event_.provider = value;
    if (key_ == "node_index" || key_ == "graph_index") event_.index = parse_integer(value);
  }

  void read_size(std::string_view value) {
    std::vector<Ints>* shapes = open_shapes();
    if (!shapes || shapes->empty() || shapes->size() == kMostShapes) return;
    limits::kRank.check(shapes->back().size());
    shapes->back().push_back(Datum(parse_real(value).value_or(-1)).as_int().value_or(-1));
  }

  KernelTimes& times_;
  Event event_;
  std::string key_;
  int64_t depth_ = 0;
  int64_t list_depth_ = 0;
};

Range json_of(const Range& file) {
  const std::string head = file.head(3);
  return file.from(head.size() - without_byte_order_mark(head).size(), "the trace");
}

}  // namespace

bool is_trace(const Range& file) {
  const std::string head = json_of(file).head(4096);
  std::string_view start = trim(head);
  if (start.starts_with('[')) start = trim(start.substr(1));
  return start.starts_with('{');
}

struct TraceReader::State {
  RangeStream stream;
  KernelTimes times;
  EventHandler handler{times};
  rapidjson::Reader reader;
};

TraceReader::TraceReader(const Range& file) : state_(new State{RangeStream(json_of(file))}) {
  state_->reader.IterativeParseInit();
}

TraceReader::~TraceReader() = default;

bool TraceReader::done() const { return state_->reader.IterativeParseComplete(); }

double TraceReader::progress() const {
  return fraction(state_->stream.position(), state_->stream.size());
}

void TraceReader::step() {
  constexpr uint64_t kBytesPerStep = 4 << 20;
  constexpr unsigned kFlags = rapidjson::kParseNumbersAsStringsFlag;
  auto& [stream, times, handler, reader] = *state_;
  const uint64_t end = stream.position() + kBytesPerStep;
  while (!done() && stream.position() < end) {
    if (reader.IterativeParseNext<kFlags>(stream, handler)) continue;
    if (stream.position() == stream.size()) {
      fail("the trace is cut short. ONNX Runtime completes it in end_profiling()");
    }
    std::string_view cause = rapidjson::GetParseError_En(reader.GetParseErrorCode());
    if (cause.ends_with('.')) cause.remove_suffix(1);
    fail("invalid JSON at byte ", stream.position(), ": ", cause);
  }
}

Profile TraceReader::take() { return state_->times.take(); }

}  // namespace netloupe::profile
