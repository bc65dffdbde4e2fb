// Global sifting (Bachmaier, Brandenburg, Brunner and Huebner, 2010): takes a column out and puts
// it back where it crosses least. Unlike a sweep it weighs all of a trunk's branches at once.
// A side branch of several columns can only change sides as a whole, so clusters are sifted too.
// Where crossings are equal, a column goes to the emptier side of the main path.
// Cost: for each move, the lines in the gaps that it touches; bounded by the budget.
#include <algorithm>

#include "layout/crossing_counter.h"

namespace netloupe::layout {
namespace {

constexpr uint32_t kLargestCluster = 64;

// Each column leads a cluster: itself and all that it reaches through shorter columns. Clusters
// nest, so each is a stretch of one linked list that starts at its leader.
struct Clusters {
  Indexes leaders;  // Shortest first, without the main paths.
  Indexes sizes;
  Indexes next;
};

Clusters find_clusters(const ColumnGraph& graph) {
  const uint32_t size = count(graph.columns);
  Keys lengths(size);
  for (uint32_t column = 0; column < size; ++column) {
    lengths[column] = graph.columns[column].bottom - graph.columns[column].top;
  }
  Clusters clusters{by_key(lengths), Indexes(size, 1), Indexes(size, kNone)};
  std::erase_if(clusters.leaders, [&graph](uint32_t column) { return column < graph.main_count; });
  Indexes turns(size, kNone);
  for (uint32_t turn = 0; turn < count(clusters.leaders); ++turn) {
    turns[clusters.leaders[turn]] = turn;
  }

  Indexes turn_of_edge;
  turn_of_edge.reserve(graph.edges.size());
  for (const ColumnEdge& edge : graph.edges) {
    turn_of_edge.push_back(std::max(turns[edge.upper], turns[edge.lower]));
  }
  Sets joined(size);
  Indexes last = first_indexes(size);
  for (const uint32_t index : Groups(size, turn_of_edge).all()) {
    const ColumnEdge& edge = graph.edges[index];
    const uint32_t leader = clusters.leaders[turn_of_edge[index]];
    const uint32_t follower = joined.find(edge.upper == leader ? edge.lower : edge.upper);
    if (follower == leader) continue;
    joined.join(leader, follower);
    clusters.next[last[leader]] = follower;
    clusters.sizes[leader] += clusters.sizes[follower];
    last[leader] = last[follower];
  }
  return clusters;
}

class Sifter {
 public:
  Sifter(const ColumnGraph& graph, int64_t budget, Keys& keys)
      : graph_(graph),
        keys_(keys),
        counter_(graph, keys, budget),
        clusters_(find_clusters(graph)),
        tilts_(graph.layer_count),
        unsettled_(keys.size(), 1) {
    for (const uint32_t column : clusters_.leaders) weigh(column, 1);
  }

  void run() {
    sift_columns();
    for (const uint32_t leader : clusters_.leaders) {
      const uint32_t size = clusters_.sizes[leader];
      if (size > 1 && size <= kLargestCluster && counter_.has_budget()) settle_cluster(leader);
    }
    sift_columns();
  }

 private:
  uint32_t main_of(uint32_t column) const {
    return graph_.part_of_layer[graph_.columns[column].top];
  }
  int side_of(uint32_t column) const { return keys_[column] < keys_[main_of(column)] ? -1 : 1; }

  // Moves use up the room between keys.
  void renumber() {
    double key = 0;
    for (const uint32_t column : by_key(keys_)) keys_[column] = key++;
    counter_.spend(int64_t{16} * count(keys_));
  }

  // Adds a column to the tilts of its layers, or with a sign of -1 takes it off.
  void weigh(uint32_t index, int sign) {
    const Column& column = graph_.columns[index];
    const int tilt = sign * side_of(index) * column.bulk;
    for (uint32_t layer = column.top; layer <= column.bottom; ++layer) tilts_[layer] += tilt;
    counter_.spend(column.bottom - column.top);
  }

  // The side on which the cluster would leave its layers more level. It must be off the tilts.
  int leaning() const {
    int64_t tilt = 0;
    for (const uint32_t index : cluster_) {
      const Column& column = graph_.columns[index];
      for (uint32_t layer = column.top; layer <= column.bottom; ++layer) {
        tilt += int64_t{tilts_[layer]} * column.bulk;
      }
    }
    if (tilt == 0) return 0;
    return tilt > 0 ? -1 : 1;
  }

  // Spaces the cluster out at the end of the slot that is nearest to `key`.
  void move_into(Slot slot, double key) {
    const double step = std::min(slot.right - slot.left, 1.0) / (count(cluster_) + 2);
    double next = std::max(slot.left + step, std::min(key, slot.right - (step * count(cluster_))));
    for (const uint32_t column : cluster_) {
      keys_[column] = next;
      next += step;
    }
  }

  void unsettle(const Indexes& columns) {
    for (const uint32_t column : columns) unsettled_[column] = 1;
  }

  void sift_columns() {
    for (bool moved = true; moved && counter_.has_budget();) {
      moved = false;
      renumber();
      for (const uint32_t column : clusters_.leaders) {
        if (unsettled_[column] != 0 && counter_.has_budget())
          moved = settle_column(column) || moved;
      }
    }
  }

  bool settle_column(uint32_t column) {
    unsettled_[column] = 0;
    cluster_.assign(1, column);
    counter_.select(cluster_);
    weigh(column, -1);
    const double key = keys_[column];
    const Slot slot = counter_.best_slot(key, main_of(column), leaning());
    const bool moves = counter_.has_budget() && (key < slot.left || key > slot.right);
    if (moves) {
      move_into(slot, key);
      unsettle(counter_.met());
    }
    weigh(column, 1);
    return moves;
  }

  void settle_cluster(uint32_t leader) {
    cluster_.assign(1, leader);
    while (count(cluster_) < clusters_.sizes[leader]) {
      cluster_.push_back(clusters_.next[cluster_.back()]);
    }
    counter_.select(cluster_);
    for (const uint32_t column : cluster_) weigh(column, -1);
    if (move_cluster(leader)) {
      unsettle(counter_.met());
      unsettle(cluster_);
    }
    for (const uint32_t column : cluster_) weigh(column, 1);
  }

  // Tries the best slot, mirrored and as it is. The counter does not foresee crossings within the
  // cluster, so each try is counted, and undone unless it is better.
  bool move_cluster(uint32_t leader) {
    const int lean = leaning();
    const auto cost = [&] {
      const auto is_askew = [&](uint32_t column) { return side_of(column) == -lean; };
      const bool askew = std::all_of(cluster_.begin(), cluster_.end(), is_askew);
      return (2 * counter_.count_crossings()) + (askew ? 1 : 0);
    };
    const int64_t old_cost = cost();
    if (old_cost == 0) return false;

    const double key = keys_[leader];
    const Slot slot = counter_.best_slot(key, main_of(leader), lean);
    if (slot.cost >= old_cost) return false;
    sort_by_key(cluster_, keys_);
    old_keys_.clear();
    for (const uint32_t column : cluster_) old_keys_.push_back(keys_[column]);
    for (int attempt = 0; attempt < 2; ++attempt) {
      std::reverse(cluster_.begin(), cluster_.end());
      move_into(slot, key);
      if (cost() < old_cost && counter_.has_budget()) return true;
    }
    for (uint32_t index = 0; index < count(cluster_); ++index) {
      keys_[cluster_[index]] = old_keys_[index];
    }
    return false;
  }

  const ColumnGraph& graph_;
  Keys& keys_;
  CrossingCounter counter_;
  Clusters clusters_;
  std::vector<int32_t> tilts_;  // By layer: the bulk right of the main path, less that on its left.
  std::vector<uint8_t> unsettled_;  // By column: whether a neighbour moved since it was sifted.
  Indexes cluster_;                 // The columns being moved.
  Keys old_keys_;
};

}  // namespace

void sift(const ColumnGraph& graph, int64_t budget, Keys& keys) {
  Sifter(graph, budget, keys).run();
}

}  // namespace netloupe::layout
