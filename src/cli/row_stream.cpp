#include <algorithm>

#include "cli/input.hpp"
#include "cli/open_input.hpp"
#include "core/collectives.hpp"

namespace kmeans {

struct RowStream::State {
  State(Context& its_context, Input its_input)
      : job(its_context.job), input(std::move(its_input)), open(its_context, input) {
    if (!open.facts.table) open.survey(false);
    round = open.new_batch();
    share = open.new_batch();
    // Narrow rows cost more to label than to hold.
    constexpr std::size_t bytes_to_label = 32;
    round_rows = divide_up(job.round_bytes, share.rows.row_bytes() + bytes_to_label);
    if (job.is_root()) {
      expected_rows = open.facts.table ? open.data->estimated_rows() : open.data->starts().back();
    }
  }

  /// Fills `batch` from the next `count` input rows, or as many as are left.
  void read(std::size_t count, Batch& batch) {
    batch.rows.bytes.reserve(std::min(count, round_rows) * batch.rows.row_bytes());
    while (count > 0) {
      const std::size_t got = open.data->read(count, batch);
      if (got == 0) return;
      count -= got;
    }
  }

  /// These return the round's input rows.
  std::size_t read_on_root() {
    Batch& target = job.size() == 1 ? share : round;
    round.clear();
    job.on_root([&] { read(round_rows, target); });
    const std::vector<std::size_t> counts =
        all_gather<std::size_t>(job, {target.rows.count(), target.dropped.size()});
    if (job.size() > 1) {
      deal(job, round, part_of(counts[0], job.size(), job.rank()).size(), !input.weights.empty(),
           share);
      share.dropped = round.dropped;
    }
    return counts[0] + counts[1];
  }

  std::size_t read_on_all() {
    const std::size_t rows =
        std::min(round_rows * job.size(), open.data->starts().back() - position);
    const Range mine = part_of(rows, job.size(), job.rank());
    together(job, [&] {
      if (mine.size() == 0) return;
      open.data->seek(position + mine.begin);
      read(mine.size(), share);
    });
    share.dropped = all_gather(job, share.dropped);
    return rows;
  }

  Job& job;
  const Input input;
  OpenInput open;
  std::size_t round_rows = 0;
  /// The root's, before it is dealt out.
  Batch round;
  Batch share;
  std::size_t position = 0;
  std::size_t expected_rows = 0;
  std::size_t dropped_rows = 0;
};

RowStream::RowStream(Context& context, const Input& input)
    : state_(std::make_unique<State>(context, input)) {}

RowStream::~RowStream() = default;

const Batch* RowStream::next() {
  State& state = *state_;
  state.share.clear();
  // To reach its part of a round of text, a rank would have to parse all the others'.
  const bool on_all = state.open.parallel && !state.open.facts.table;
  const std::size_t rows = on_all ? state.read_on_all() : state.read_on_root();
  state.position += rows;
  state.dropped_rows += state.share.dropped.size();
  if (rows > 0) return &state.share;
  state.open.conclude(state.dropped_rows);
  // After a sampled fit, loading has said it all.
  if (!state.input.model_columns.names.empty()) state.open.print_notes();
  return nullptr;
}

const InputFacts& RowStream::facts() const { return state_->open.facts; }

double RowStream::progress() const {
  return std::min(
      1.0, double(state_->position) / double(std::max<std::size_t>(state_->expected_rows, 1)));
}

}  // namespace kmeans
