#include "formats/executorch/method.h"

#include <algorithm>
#include <utility>

#include "formats/aten/scalar_type.h"
#include "formats/executorch/values.h"
#include "formats/executorch/xnnpack.h"

namespace netloupe::executorch {
namespace {

// Compile specs are bytes, which are often text and otherwise mostly small numbers.
Datum compile_spec(const Range& bytes) {
  constexpr uint64_t kLongestText = 4096;
  if (bytes.size() > kLongestText) return bytes;
  const std::string text = bytes.read_text();
  if (printable(text) == text) return text;
  if (text.size() > sizeof(uint64_t)) return bytes;
  const Bytes numbers = bytes.read_all();
  return Ints(numbers.begin(), numbers.end());
}

std::string_view without_suffix(std::string_view text, std::string_view suffix) {
  if (text.size() > suffix.size() && text.ends_with(suffix)) text.remove_suffix(suffix.size());
  return text;
}

class MethodReader {
 public:
  MethodReader(Program& program, const schema::Method& method, GraphBuilder& graph)
      : program_(program),
        image_(program.image()),
        method_(method),
        graph_(graph),
        values_(program, method, graph),
        delegate_graphs_(flat::each(method.delegates()).size()) {}

  void read() {
    for (const int64_t slot : image_.ints(method_.inputs())) {
      add_end(graph_.graph().inputs, "input_", values_.write(slot, kNone));
    }
    for (const schema::Chain* chain : flat::each(method_.chains())) {
      instruction_ = 0;
      for (const schema::Instruction* instruction : flat::each(chain->instructions())) {
        within([&] { read_instruction(*instruction); }, "instruction ", instruction_);
        ++instruction_;
      }
    }
    for (const int64_t slot : image_.ints(method_.outputs())) {
      add_end(graph_.graph().outputs, "output_", values_.read(slot));
    }
  }

 private:
  // Callers know a method's inputs and outputs by position.
  void add_end(std::vector<ValueId>& ends, std::string_view prefix, ValueId id) {
    std::string& name = graph_.value(id).name;
    if (name.starts_with("value_")) name = cat(prefix, ends.size());
    ends.push_back(id);
  }

  void read_instruction(const schema::Instruction& instruction) {
    if (const auto* kernel = instruction.call_as_KernelCall()) {
      read_kernel_call(*kernel);
    } else if (const auto* delegate = instruction.call_as_DelegateCall()) {
      read_delegate_call(*delegate);
    } else if (const auto* move = instruction.call_as_MoveCall()) {
      read_move(*move);
    } else if (const auto* jump = instruction.call_as_JumpFalseCall()) {
      Node node = new_node("JumpFalseCall", program_.operators().find("JumpFalseCall"));
      add(node.attributes, "destination", jump->destination());
      graph_.add_node(std::move(node), {values_.read(jump->condition())});
      graph_.model().warn(
          "Branches and loops are drawn as their flat list of instructions, so costs count every "
          "branch and each loop once.");
    } else if (instruction.call_type() != schema::Call::FreeCall) {
      graph_.model().warn("Instructions of an unknown kind are left out.");
    }
  }

  Node new_node(std::string_view type, const Operator* known) const {
    Node node;
    node.type = type;
    node.schema = known;
    node.device = "CPU";
    add(node.attributes, "instruction", instruction_, Role::kDetail);
    return node;
  }

  std::vector<ValueId> write(const Ints& slots) {
    const auto writer = static_cast<NodeId>(graph_.graph().nodes.size());
    std::vector<ValueId> results;
    for (const int64_t slot : slots) results.push_back(values_.write(slot, writer));
    return results;
  }

  // The last argument is what the kernel returns. Before it stand the `out` arguments, if the
  // kernel has any, which are the same tensors. Removes both, and gives the slots of the results.
  Ints take_results(Ints& slots, bool works_in_place) const {
    if (slots.empty()) return {};
    const Ints results = values_.members(slots.back());
    slots.pop_back();
    if (works_in_place) return results;
    Ints outs;
    size_t first_out = slots.size();
    while (first_out > 0 && outs.size() < results.size()) {
      const Ints members = values_.members(slots[--first_out]);
      image_.budget().spend(outs.size());
      outs.insert(outs.begin(), members.begin(), members.end());
    }
    if (outs == results) slots.resize(first_out);
    return results;
  }

  void read_kernel_call(const schema::KernelCall& call) {
    const auto& stored = flat::at(method_.operators(), call.op(), "its operator", "operators");
    const std::string_view name = flat::text(stored.name());
    const std::string_view overload = flat::text(stored.overload());
    Node node = new_node(cat(name, overload.empty() ? "" : ".", overload),
                         aten::find_operator(program_.operators(), name, overload));
    node.label = name.substr(name.rfind(':') + 1);

    Ints slots = image_.ints(call.args());
    const bool returns_nothing = node.schema && node.schema->entry["writes_first"].as_int() == 1;
    const Ints results = returns_nothing && !slots.empty()
                             ? Ints{slots[0]}
                             : take_results(slots, name.ends_with('_'));
    std::vector<aten::Argument> arguments;
    for (const int64_t slot : slots) arguments.push_back(values_.read_argument(slot));
    name_arguments(node, overload, arguments);
    aten::add_call(graph_, std::move(node), std::move(arguments), write(results));
  }

  // The file has no names for them. The table's are used only if their count agrees, because
  // vendors change their signatures.
  void name_arguments(Node& node, std::string_view overload,
                      std::vector<aten::Argument>& arguments) {
    std::vector<std::string> names;
    if (node.schema) names = aten::argument_names(*node.schema, overload);
    if (!node.schema) {
      graph_.model().warn_unknown_operator(node.type);
    } else if (names.size() != arguments.size()) {
      graph_.model().warn(cat("Operator ", in_quotes(node.type), " has ", arguments.size(),
                              " arguments where netloupe's table has ", names.size(),
                              ", and is shown as stored."));
      node.schema = nullptr;
    }
    for (size_t index = 0; index < arguments.size(); ++index) {
      aten::Argument& argument = arguments[index];
      argument.name = node.schema ? names[index] : cat("argument ", index);
      if (const auto* number = argument.setting.get<int64_t>();
          number && argument.name.ends_with("dtype")) {
        const std::string_view dtype = aten::scalar_type_numbered(*number).dtype;
        if (!dtype.empty()) argument.setting = dtype;
      }
    }
  }

  void read_delegate_call(const schema::DelegateCall& call) {
    const auto& delegate =
        flat::at(method_.delegates(), call.delegate(), "its delegate", "delegates");
    const std::string_view id = flat::text(delegate.id());
    const Range blob = program_.blob_of(delegate);
    const GraphId inner = id == "XnnpackBackend" ? xnnpack_graph(call.delegate(), blob) : kNone;

    const OperatorTable& table = program_.operators();
    const Operator* known = inner == kNone && id == "XnnpackBackend" ? nullptr : table.find(id);
    Node node = new_node(id, known ? known : table.find("DelegateCall"));
    node.device = without_suffix(id, "Backend");
    add(node.attributes, "blob", blob);
    for (const schema::CompileSpec* spec : flat::each(delegate.compile_specs())) {
      add(node.attributes, printable(flat::text(spec->key())),
          compile_spec(image_.bytes(spec->value())));
    }

    // Inputs and outputs are one list. Without a graph to tell, the outputs are the tensors at its
    // end that hold nothing yet.
    const Ints slots = image_.ints(call.args());
    size_t input_count = slots.size();
    if (inner != kNone) {
      node.subgraphs.push_back({"graph", inner});
      input_count -= std::min(slots.size(), graph_.model().graph(inner).graph().outputs.size());
    } else {
      while (input_count > 0 && values_.is_unwritten_tensor(slots[input_count - 1])) --input_count;
    }
    std::vector<ValueId> inputs;
    for (const int64_t slot : std::span(slots).first(input_count)) {
      inputs.push_back(values_.read(slot));
    }
    const Ints results(slots.begin() + std::ssize(inputs), slots.end());
    graph_.add_node(std::move(node), inputs, write(results));
  }

  GraphId xnnpack_graph(uint32_t delegate, const Range& blob) {
    std::optional<GraphId>& id = delegate_graphs_[delegate];
    if (!id) {
      id = read_xnnpack(program_, blob, cat(graph_.graph().name, ".xnnpack_", delegate),
                        graph_.model());
    }
    return *id;
  }

  // Each branch moves its result to the same slot, so the later move has the earlier one's too.
  void read_move(const schema::MoveCall& move) {
    Node node = new_node("MoveCall", program_.operators().find("MoveCall"));
    node.auxiliary = true;
    const ValueId source = values_.read(move.source());
    const ValueId earlier = values_.latest(move.target());
    Node& added = graph_.add_node(std::move(node), {source}, write({move.target()}));
    if (earlier != kNone) added.inputs.push_back({"if skipped", {earlier}});
  }

  Program& program_;
  const flat::Image& image_;
  const schema::Method& method_;
  GraphBuilder& graph_;
  Values values_;
  std::vector<std::optional<GraphId>> delegate_graphs_;
  uint32_t instruction_ = 0;
};

}  // namespace

void read_method(Program& program, const schema::Method& method, GraphBuilder& graph) {
  MethodReader(program, method, graph).read();
}

}  // namespace netloupe::executorch
