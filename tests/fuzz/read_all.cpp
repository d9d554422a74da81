#include "read_all.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "io/data_set.hpp"
#include "io/labelled_table.hpp"

namespace kmeans {
namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

void check_values(const Rows& rows, Missing missing) {
  with_element_type(rows.element, [&]<class T>(T) {
    const auto* const values = reinterpret_cast<const T*>(rows.bytes.data());
    for (const T value : std::span(values, rows.count() * rows.dimensions)) {
      require(std::abs(double(value)) <= max_magnitude ||
              (missing == Missing::mean && std::isnan(double(value))));
    }
  });
}

}  // namespace

std::string scratch_path(std::string_view extension) {
  const std::string name = "kmeans-fuzz-" + std::to_string(getpid());
  return (std::filesystem::temp_directory_path() / name).concat(extension);
}

std::string save_scratch(std::string_view extension, std::string_view bytes) {
  std::string path = scratch_path(extension);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void read_all(const InputOptions& options) {
  set_thread_count(1);
  std::optional<DataSet::Survey> survey;
  try {
    DataSet data(options, options.paths);
    survey = data.survey(0, true);
    data.adopt({survey->rows}, {survey->element});
    Batch batch = data.new_batch();
    while (data.read(7, batch) > 0) continue;
    require(batch.dropped == survey->dropped);
    require(batch.rows.count() + batch.dropped.size() == survey->rows);
    check_values(batch.rows, options.missing);
  } catch (const Error&) {
    survey.reset();
  }
  if (survey) {
    OutputFile nowhere("/dev/null");
    LabelledTable table(options, nowhere);
    table.write(std::vector<Label>(survey->rows));
    table.finish();
  }
  std::filesystem::remove(options.paths[0]);
}

}  // namespace kmeans
