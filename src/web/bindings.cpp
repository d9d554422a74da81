// The engine as lib/engine.d.ts describes it. The wrapper has checked the arguments' types. Every
// call copies in and out and frees what it took, so JavaScript never owns WebAssembly memory.
#include <emscripten/bind.h>
#include <emscripten/val.h>
#include <malloc.h>

#include <algorithm>
#include <new>
#include <string>
#include <utility>

#include "core/rows.hpp"
#include "image/quantize.hpp"
#include "kmeans/kmeans.hpp"

namespace kmeans {
namespace {

using emscripten::val;

/// Valid until the next allocation, which may move the memory.
template <class T>
val view_of(const T* values, std::size_t count) {
  return val(emscripten::typed_memory_view(count, values));
}

template <class T>
val to_array(const T* values, std::size_t count) {
  return view_of(values, count).template call<val>("slice");
}

template <class Container>
val to_array(const Container& values) {
  return to_array(values.data(), values.size());
}

template <class T>
void copy_array(const val& array, T* into) {
  view_of(into, array["length"].as<std::size_t>()).template call<void>("set", array);
}

/// The rows and columns of `points`, if as many values of type `T` can be addressed.
template <class T>
std::pair<std::size_t, std::size_t> shape_of(const val& points) {
  const auto values = points["values"]["length"].as<double>();
  const auto dimension = points["dimension"].as<double>();
  if (std::max(values, dimension) * sizeof(T) > PTRDIFF_MAX) throw std::bad_alloc();
  return {static_cast<std::size_t>(values / dimension), static_cast<std::size_t>(dimension)};
}

template <class T>
Rows rows_as(Element element, const val& points) {
  const auto [count, dimensions] = shape_of<T>(points);
  Rows rows(element, count, dimensions);
  copy_array(points["values"], reinterpret_cast<T*>(rows.bytes.data()));
  return rows;
}

/// In the narrowest element type that holds the array's values.
Rows rows_of(const val& points) {
  const auto is = [&](const char* type) { return points["values"].instanceof(val::global(type)); };
  if (is("Uint8Array") || is("Uint8ClampedArray")) {
    return rows_as<std::uint8_t>(Element::uint8, points);
  }
  if (is("Float32Array")) return rows_as<float>(Element::float32, points);
  return rows_as<double>(Element::float64, points);
}

Matrix matrix_of(const val& points) {
  const auto [count, dimensions] = shape_of<double>(points);
  Matrix matrix(count, dimensions);
  copy_array(points["values"], matrix.values.data());
  return matrix;
}

Metric metric_of(const val& settings) {
  return settings["metric"].as<std::string>() == "cosine" ? Metric::cosine : Metric::euclidean;
}

/// Leaves `target` as it is if the setting is undefined.
template <class T>
void read(const val& settings, const char* name, T& target) {
  if (!settings[name].isUndefined()) target = static_cast<T>(settings[name].as<double>());
}

void fit_points(const val& points, const val& settings, val& answer) {
  FitOptions options;
  read(settings, "k", options.clusters);
  read(settings, "maxIterations", options.max_iterations);
  read(settings, "tolerance", options.convergence_threshold);
  read(settings, "seed", options.seed);
  read(settings, "restarts", options.restarts);
  options.metric = metric_of(settings);
  if (!settings["start"].isUndefined()) options.start = matrix_of(settings["start"]);

  const FitResult result = fit({rows_of(points).view()}, options);
  answer.set("centroids", to_array(result.model.centroids.values));
  answer.set("clusters", to_array(result.labels));
  answer.set("iterations", static_cast<double>(result.iterations));
  answer.set("converged", result.converged);
  answer.set("inertia", result.inertia);
}

void predict_points(const val& points, const val& model, val& answer) {
  Predictor predictor({matrix_of(model["centroids"]), metric_of(model)});
  answer.set("clusters", to_array(predictor.label({rows_of(points).view()}).labels));
}

void quantize_pixels(const val& pixels, const val& settings, val& answer) {
  QuantizeOptions options;
  read(settings, "k", options.colours);
  read(settings, "dither", options.dither);
  read(settings, "seed", options.seed);
  Image image(pixels["width"].as<std::size_t>(), pixels["height"].as<std::size_t>());
  copy_array(pixels["data"], &image.pixels.data()->red);

  const Quantized result = quantize(image, options);
  const std::vector<Rgba>& palette = result.image.palette;
  const auto to_bytes = [](const auto& colours) {
    return to_array(&colours.data()->red, colours.size() * sizeof(Rgba));
  };
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] = palette[result.image.indices[i]];
  }
  answer.set("data", to_bytes(image.pixels));
  answer.set("indices", to_array(result.image.indices));
  answer.set("palette", to_bytes(palette));
  answer.set("counts", to_array(result.counts));
  answer.set("originalColors", result.original_colours);
  answer.set("meanError", result.mean_error);
}

/// What `work` answers, or the message of its failure. A JavaScript exception thrown from here
/// would leave the stack pointer unrestored.
template <void work(const val&, const val&, val&)>
val attempt(val input, val settings) {
  try {
    val answer = val::object();
    work(input, settings, answer);
    return answer;
  } catch (const std::bad_alloc&) {
    return val("out of memory: WebAssembly has 2 GB; use less data, or the kmeans_mpi program");
  } catch (const std::exception& error) {
    return val(std::string(error.what()));
  }
}

int bytes_in_use() { return mallinfo().uordblks; }

}  // namespace

EMSCRIPTEN_BINDINGS(kmeans) {
  emscripten::function("fit", attempt<fit_points>);
  emscripten::function("predict", attempt<predict_points>);
  emscripten::function("quantize", attempt<quantize_pixels>);
  emscripten::function("bytesInUse", bytes_in_use);
}

}  // namespace kmeans
