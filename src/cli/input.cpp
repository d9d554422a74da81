#include "cli/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/input_memory.hpp"
#include "cli/input_notes.hpp"
#include "cli/open_input.hpp"
#include "cli/text.hpp"
#include "core/collectives.hpp"
#include "io/reservoir.hpp"
#include "io/shell_word.hpp"

namespace kmeans {
namespace {

/// Reads the rows to be fitted, by their numbers among those, from files that were surveyed.
class Picker {
 public:
  Picker(OpenInput& open, const LoadPlan& plan) : data_(*open.data), dropped_(open.dropped) {
    if (plan.fit_rows && *plan.fit_rows < open.facts.kept_rows) {
      drawn_ = Reservoir(*plan.fit_rows, plan.seed).draw(open.facts.kept_rows);
    }
  }

  void append(Range wanted, Batch& batch) {
    if (drawn_.empty()) return append_kept(wanted, batch);
    // Neighbours are read in one go, because a call costs as much as reading this far.
    constexpr std::size_t gap_bytes = std::size_t{16} << 10;
    constexpr std::size_t run_bytes = std::size_t{4} << 20;
    const std::size_t row_bytes = data_.layout().width * size_of(batch.rows.element);
    Batch run = data_.new_batch();
    for (std::size_t first = wanted.begin, end = first; first < wanted.end; first = end) {
      do {
        ++end;
      } while (end < wanted.end && (drawn_[end] - drawn_[end - 1]) * row_bytes <= gap_bytes &&
               (drawn_[end] - drawn_[first]) * row_bytes <= run_bytes);
      run.clear();
      append_kept({drawn_[first], drawn_[end - 1] + 1}, run);
      for (std::size_t i = first; i < end; ++i) {
        batch.put(batch.rows.count(), run, drawn_[i] - drawn_[first]);
      }
    }
  }

 private:
  void append_kept(Range kept, Batch& batch) {
    if (kept.size() == 0) return;
    // `dropped_[i] - i` rows are kept before dropped row i.
    const auto after = std::partition_point(dropped_.begin(), dropped_.end(), [&](const auto& row) {
      return row - (&row - dropped_.data()) <= kept.begin;
    });
    data_.seek(kept.begin + (after - dropped_.begin()));
    data_.read_kept(kept.size(), batch);
  }

  DataSet& data_;
  const std::vector<std::size_t>& dropped_;
  std::vector<std::size_t> drawn_;
};

std::size_t rows_to_fit(const InputFacts& facts, const LoadPlan& plan) {
  if (facts.kept_rows == 0) {
    throw SharedError(
        fmt::format("all {} have a missing value; --exclude the columns with the most "
                    "gaps, or use --missing mean",
                    counted(facts.dropped_rows, "row")));
  }
  return std::min(facts.kept_rows, plan.fit_rows.value_or(SIZE_MAX));
}

/// The rows are counted first, so no rank holds more than its shard and one round.
Batch load_surveyed(Context& context, OpenInput& open, const LoadPlan& plan, bool weighted) {
  Job& job = context.job;
  open.survey(true);
  open.print_notes();
  const std::size_t rows = rows_to_fit(open.facts, plan);
  check_memory(context, rows, open.facts.columns.names.size(), open.facts.element, plan);
  const Range mine = part_of(rows, job.size(), job.rank());
  Batch shard = open.new_batch();
  std::optional<Picker> picker;
  together(job, [&] {
    shard.rows.bytes.reserve(mine.size() * shard.rows.row_bytes());
    if (open.data) picker.emplace(open, plan).append(mine, shard);
  });
  const std::size_t round_rows = divide_up(job.round_bytes, shard.rows.row_bytes());
  Batch round = open.new_batch();
  for (std::size_t first = part_of(rows, job.size(), 0).end; first < rows && !open.parallel;
       first += round_rows) {
    const std::size_t end = std::min(rows, first + round_rows);
    round.clear();
    job.on_root([&] { picker->append({first, end}, round); });
    deal(job, round, std::clamp(mine.end, first, end) - std::clamp(mine.begin, first, end),
         weighted, shard);
  }
  if (job.is_root() && rows == open.facts.kept_rows) shard.dropped = std::move(open.dropped);
  return shard;
}

/// Returns the number of dropped rows.
std::size_t read_all(DataSet& data, Batch& all) {
  const std::size_t expected = data.estimated_rows() * all.rows.row_bytes();
  refuse_text_beyond_memory(expected);
  // Spare room costs nothing until it is touched, and outgrowing the room costs a copy.
  all.rows.bytes.reserve(expected + expected / 8);
  for (std::size_t checked = expected; data.read(SIZE_MAX, all) > 0;) {
    if (all.rows.bytes.size() <= checked) continue;
    checked = all.rows.bytes.capacity();
    refuse_text_beyond_memory(checked);
  }
  return all.dropped.size();
}

std::size_t read_sample(DataSet& data, const LoadPlan& plan, Batch& sample) {
  Reservoir reservoir(*plan.fit_rows, plan.seed);
  std::size_t dropped = 0;
  for (Batch block = data.new_batch(); data.read(SIZE_MAX, block) > 0; block.clear()) {
    reservoir.offer(block, sample);
    dropped += block.dropped.size();
    sample.dropped.insert(sample.dropped.end(), block.dropped.begin(), block.dropped.end());
    if (data.position() - dropped > *plan.fit_rows) sample.dropped.clear();
  }
  reservoir.sort(sample);
  return dropped;
}

/// Counting the rows of text would take as long as parsing them, so the root parses first.
Batch load_text(Context& context, OpenInput& open, const LoadPlan& plan, bool weighted) {
  Job& job = context.job;
  Batch shard = open.new_batch();
  std::size_t dropped = 0;
  job.on_root([&] {
    dropped = plan.fit_rows ? read_sample(*open.data, plan, shard) : read_all(*open.data, shard);
  });
  open.conclude(dropped);
  open.print_notes();
  const std::size_t rows = rows_to_fit(open.facts, plan);
  check_memory(context, rows, open.facts.columns.names.size(), open.facts.element, plan);
  if (job.size() == 1) return shard;
  const Batch all = std::exchange(shard, open.new_batch());
  deal(job, all, part_of(rows, job.size(), job.rank()).size(), weighted, shard);
  shard.dropped = all.dropped;
  return shard;
}

/// The engine would refuse it too, but knows neither its name nor its place in the file.
void refuse_column_without_mean(Job& job, RowsView shard, const InputFacts& facts) {
  std::vector<std::int64_t> has_value(shard.dimensions);
  with_element_type(shard.element, [&]<class T>(T) {
    for (std::size_t c = 0; c < shard.dimensions; ++c) {
      for (std::size_t row = 0; row < shard.count && has_value[c] == 0; ++row) {
        has_value[c] = std::isnan(double(reinterpret_cast<const T*>(shard.row(row))[c])) ? 0 : 1;
      }
    }
  });
  job.sum(has_value);
  const auto empty = std::find(has_value.begin(), has_value.end(), 0);
  if (empty == has_value.end()) return;
  throw SharedError(fmt::format(
      "column {0} has no value in the rows to fit, so --missing mean cannot fill it; add "
      "--exclude {0}",
      shell_word(facts.columns.names[empty - has_value.begin()])));
}

}  // namespace

Loaded load_input(Context& context, const Input& input, const LoadPlan& plan) {
  OpenInput open(context, input);
  const auto load = open.facts.table && !open.parallel ? load_text : load_surveyed;
  Batch shard = load(context, open, plan, !input.weights.empty());
  if (input.missing == Missing::mean) {
    refuse_column_without_mean(context.job, shard.rows.view(), open.facts);
  }
  note_values(context, shard.rows.view(), open.facts, plan.standardize || input.refuse_zero_rows);
  return {std::move(shard), std::move(open.facts)};
}

}  // namespace kmeans
