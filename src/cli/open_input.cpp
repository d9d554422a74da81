#include "cli/open_input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "cli/text.hpp"
#include "core/collectives.hpp"
#include "io/cells.hpp"
#include "io/input_file.hpp"
#include "io/input_files.hpp"
#include "parallel/broadcast.hpp"

namespace kmeans {

template <class Archive>
void serialize(Archive& archive, InputFacts::File& file, unsigned /*version*/) {
  archive & file.name & file.first_row & file.rows;
}

template <class Archive>
void serialize(Archive& archive, InputFacts::Skipped& skipped, unsigned /*version*/) {
  archive & skipped.name & skipped.reason;
}

template <class Archive>
void serialize(Archive& archive, InputFacts& facts, unsigned /*version*/) {
  archive & facts.files & facts.kept_rows & facts.dropped_rows & facts.columns.names &
      facts.columns.input_width & facts.named & facts.skipped & facts.element & facts.table;
}

namespace {

InputFacts column_facts(const DataSet& data) {
  const Layout& layout = data.layout();
  InputFacts facts;
  for (const std::size_t c : data.selection().columns)
    facts.columns.names.push_back(layout.name(c));
  for (const std::size_t c : data.selection().skipped) {
    facts.skipped.push_back({layout.name(c), reason_to_skip(layout.content(c))});
  }
  facts.columns.input_width = layout.width;
  facts.named = !layout.names.empty();
  facts.table = layout.is_table();
  return facts;
}

void refuse_pipes(std::vector<std::string> files, const std::string& weights) {
  files.push_back(weights);
  const auto pipe = std::find_if(files.begin(), files.end(), is_pipe);
  if (pipe == files.end()) return;
  throw Error(display_name(*pipe) + ": only one rank can read a pipe; leave out --io parallel");
}

std::string dropped_note(const InputFacts& facts, const std::vector<std::int64_t>& gaps) {
  std::vector<std::size_t> order(gaps.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t c) { return gaps[c] == 0; });
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return gaps[a] > gaps[b]; });
  std::vector<std::string> costs;
  costs.reserve(order.size());
  for (const std::size_t c : order) {
    const std::vector<std::string>& names = facts.columns.names;
    costs.push_back(
        fmt::format("{} ({})", c < names.size() ? names[c] : "the weights", grouped(gaps[c])));
  }
  return fmt::format(
      "dropped {} of {} for gaps in {}; to keep them, --exclude a column or use "
      "--missing mean",
      grouped(facts.dropped_rows), counted(facts.kept_rows + facts.dropped_rows, "row"),
      short_list(costs));
}

}  // namespace

OpenInput::OpenInput(Context& context, const Input& input)
    : parallel(input.io == Io::parallel && context.job.size() > 1),
      context_(context),
      input_(input) {
  Job& job = context.job;
  std::vector<std::string> files;
  job.on_root([&] {
    files = list_files(input.paths);
    if (parallel) refuse_pipes(files, input.weights);
  });
  if (parallel) broadcast(job, files);
  together(job, [&] {
    if (parallel || job.is_root()) facts = column_facts(data.emplace(input, files));
  });
  broadcast(job, facts);
}

void OpenInput::survey(bool find_dropped) {
  Job& job = context_.job;
  std::vector<std::size_t> rows;
  std::vector<Element> elements;
  std::vector<std::size_t> dropped_counts;
  together(job, [&] {
    if (!data) return;
    const Range mine = parallel ? part_of(data->files().size(), job.size(), job.rank())
                                : Range{0, data->files().size()};
    for (std::size_t file = mine.begin; file < mine.end; ++file) {
      const DataSet::Survey found = data->survey(file, find_dropped);
      rows.push_back(found.rows);
      elements.push_back(found.element);
      dropped_counts.push_back(found.dropped.size());
      dropped.insert(dropped.end(), found.dropped.begin(), found.dropped.end());
    }
  });
  if (parallel) {
    rows = all_gather(job, rows);
    elements = all_gather(job, elements);
    dropped_counts = all_gather(job, dropped_counts);
    dropped = all_gather(job, dropped);
  }
  if (data) {
    data->adopt(rows, elements);
    auto row = dropped.begin();
    for (std::size_t file = 0; file < rows.size(); ++file) {
      for (std::size_t i = 0; i < dropped_counts[file]; ++i) *row++ += data->starts()[file];
    }
  }
  conclude(dropped.size());
}

void OpenInput::conclude(std::size_t dropped_rows) {
  context_.job.on_root([&] {
    data->check_weights();
    const std::vector<std::size_t>& starts = data->starts();
    facts.files.clear();
    for (std::size_t file = 0; file < data->files().size(); ++file) {
      facts.files.push_back({data->files()[file], starts[file], starts[file + 1] - starts[file]});
    }
    facts.dropped_rows = dropped_rows;
    facts.kept_rows = starts.back() - dropped_rows;
    facts.element = data->element();
  });
  broadcast(context_.job, facts);
}

Batch OpenInput::new_batch() const {
  return {Rows(facts.element, 0, facts.columns.names.size()), {}, {}};
}

void OpenInput::print_notes() {
  std::vector<std::int64_t> gaps;
  if (data) gaps = data->gaps();
  if (parallel && facts.dropped_rows > 0) context_.job.sum(gaps);
  if (!context_.job.is_root()) return;
  Console& console = context_.console;
  for (const std::string& note : data->notes()) console.note(note);
  const Selection& selection = data->selection();
  const std::optional<std::size_t> counter = data->layout().counter;
  if (counter == selection.columns[0] && input_.columns.empty() &&
      input_.model_columns.names.empty()) {
    console.note(fmt::format("{} counts the rows; if it is an index, add --exclude {}",
                             data->layout().describe(*counter), *counter + 1));
  }
  if (selection.by_position) {
    console.note("the columns are matched to the model's by their order, not by name");
  }
  if (facts.dropped_rows > 0) console.note(dropped_note(facts, gaps));
}

void deal(Job& job, const Batch& from, std::size_t count, bool weighted, Batch& to) {
  const std::size_t start = to.rows.count();
  together(job, [&] {
    to.rows.resize(start + count);
    if (weighted) to.weights.resize(start + count);
  });
  const auto deal_bytes = [&](const void* all, void* mine, std::size_t unit) {
    job.scatter({static_cast<std::byte*>(mine) + start * unit, count * unit}, unit,
                [&](std::uint64_t offset, std::span<std::byte> piece) {
                  const auto* const source = static_cast<const std::byte*>(all);
                  std::memcpy(piece.data(), source + offset, piece.size());
                });
  };
  deal_bytes(from.rows.bytes.data(), to.rows.bytes.data(), to.rows.row_bytes());
  if (weighted) deal_bytes(from.weights.data(), to.weights.data(), sizeof(double));
}

}  // namespace kmeans
