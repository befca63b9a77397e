// Times the kernels of kernels.cu as `mlir-gpu-runner bench` does.
//
//   peer ['KERNEL X,Y,Z X,Y,Z SAMPLES OUTPUT INPUT...']...
//
// Each argument is a job: a kernel, its grid and block, and its inputs, as
// `3.5`, `@a.npy` or `64x64xf32=0`. The last input is the result, which goes to
// the .npy file OUTPUT unless that is `-`. A job prints its median in seconds;
// with no samples, it launches once and prints 0. Without arguments, the jobs
// are the lines of standard input, so that they share one start of CUDA.

#include "kernels.cu"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr std::chrono::milliseconds warmUp(20);

[[noreturn]] void fail(const std::string &message) {
  std::cerr << "error: " << message << "\n";
  std::exit(1);
}

void check(cudaError_t status) {
  if (status != cudaSuccess)
    fail(cudaGetErrorString(status));
}

std::shared_ptr<void> allocate(size_t bytes) {
  void *memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

/// A scalar, or an array on the device.
struct Value {
  float scalar = 0;
  std::vector<int> shape;
  size_t bytes = 0;
  std::shared_ptr<void> memory;

  template <typename T>
  T *as() const {
    return static_cast<T *>(memory.get());
  }
};

/// Reads the numbers that open `text`, with one character between each two.
std::vector<int> parseSizes(const std::string &text) {
  std::istringstream stream(text);
  std::vector<int> sizes;
  for (int size; stream >> size; stream.ignore())
    sizes.push_back(size);
  return sizes;
}

dim3 parseExtent(const std::string &text) {
  std::vector<int> sizes = parseSizes(text);
  sizes.resize(3, 1);
  return dim3(sizes[0], sizes[1], sizes[2]);
}

Value makeZeros(const std::vector<int> &shape, size_t elementBytes) {
  Value array{0, shape, elementBytes, nullptr};
  for (int size : shape)
    array.bytes *= size;
  array.memory = allocate(array.bytes);
  check(cudaMemset(array.memory.get(), 0, array.bytes));
  return array;
}

void copy(const Value &from, const Value &to) {
  check(cudaMemcpyAsync(to.memory.get(), from.memory.get(), from.bytes,
                        cudaMemcpyDeviceToDevice));
}

/// Reads an array in C order, as NumPy writes it by default.
Value readNpy(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string header;
  std::getline(file.ignore(10), header);
  size_t shape = header.find('(');
  if (shape == std::string::npos)
    fail("cannot read " + path + " as a .npy file");
  // The type comes first, as in '<f4', and ends in its size.
  Value array = makeZeros(parseSizes(header.substr(shape + 1)),
                          header[header.find("',") - 1] - '0');
  std::vector<char> data(array.bytes);
  if (!file.read(data.data(), data.size()))
    fail(path + " is truncated");
  check(cudaMemcpy(array.memory.get(), data.data(), data.size(),
                   cudaMemcpyHostToDevice));
  return array;
}

void writeNpy(const std::string &path, const Value &array) {
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (";
  for (int size : array.shape)
    header += std::to_string(size) + ", ";
  header += "), }";
  // With the ten bytes before it and its newline, the header takes 128.
  header.resize(117, ' ');
  std::vector<char> data(array.bytes);
  check(cudaMemcpy(data.data(), array.memory.get(), data.size(),
                   cudaMemcpyDeviceToHost));
  std::ofstream file(path, std::ios::binary);
  file.write("\x93NUMPY\x01\x00\x76\x00", 10) << header << '\n';
  if (!file.write(data.data(), data.size()).flush())
    fail("cannot write " + path);
}

Value parseValue(const std::string &text) {
  if (text[0] == '@')
    return readNpy(text.substr(1));
  if (text.find("xf32=0") != std::string::npos)
    return makeZeros(parseSizes(text), sizeof(float));
  return {std::stof(text), {}, 0, nullptr};
}

void launch(const std::string &name, dim3 grid, dim3 block,
            const std::vector<Value> &values) {
  auto data = [&](int i) { return values.at(i).as<float>(); };
  auto size = [&](int i, int axis) { return values.at(i).shape.at(axis); };
  if (name == "elementwise")
    elementwise<<<grid, block>>>(values[0].scalar, data(1), data(2), data(3),
                                 size(3, 0));
  else if (name == "transpose")
    transpose<<<grid, block>>>(data(0), data(1), size(0, 0), size(0, 1));
  else if (name == "stencil")
    stencil<<<grid, block>>>(data(0), data(1), size(0, 0), size(0, 1));
  else if (name == "reduction")
    reduction<<<grid, block>>>(data(0), data(1), size(0, 0));
  else if (name == "softmax")
    softmax<<<grid, block>>>(data(0), data(1), size(0, 1));
  else if (name == "matmul-naive")
    matmul_naive<<<grid, block>>>(data(0), data(1), data(2), size(2, 0),
                                  size(2, 1), size(0, 1));
  else if (name == "matmul-tiled")
    matmul_tiled<<<grid, block>>>(data(0), data(1), data(2), size(2, 0),
                                  size(2, 1), size(0, 1));
  else if (name == "matmul-tensor-core")
    matmul_tensor_core<<<grid, block>>>(
        values[0].as<half>(), values.at(1).as<half>(), data(2), size(2, 0));
  else if (name == "gelu")
    gelu<<<grid, block>>>(data(0), data(1), size(1, 0));
  else if (name == "convolution")
    convolution<<<grid, block>>>(data(0), data(1), data(2), size(2, 0),
                                 size(2, 1));
  else if (name == "rms-norm")
    rms_norm<<<grid, block>>>(data(0), data(1), data(2), size(0, 0),
                              size(0, 1));
  else if (name == "int4-matvec")
    int4_matvec<<<grid, block>>>(values[0].as<char>(), values.at(1).as<half>(),
                                 data(2), size(0, 0), size(0, 1));
  else if (name == "max-pool")
    max_pool<<<grid, block>>>(data(0), data(1), size(1, 0), size(1, 1));
  else if (name == "scale-and-shift")
    scale_and_shift<<<grid, block>>>(values[0].as<half>(), data(1), data(2),
                                     data(3), size(3, 1));
  else if (name == "scan")
    scan<<<grid, block>>>(data(0), data(1));
  else if (name == "n-body")
    n_body<<<grid, block>>>(data(0), data(1), size(0, 0));
  else if (name == "swiglu")
    swiglu<<<grid, block>>>(data(0), data(1), size(1, 1));
  else if (name == "upsample")
    upsample<<<grid, block>>>(data(0), data(1), data(2), size(2, 0),
                              size(2, 1));
  else if (name == "column-sums")
    column_sums<<<grid, block>>>(data(0), data(1), size(0, 0), size(0, 1));
  else if (name == "lookup")
    lookup<<<grid, block>>>(values[0].as<unsigned char>(), data(1), data(2),
                            size(2, 1));
  else if (name == "matvec")
    matvec<<<grid, block>>>(data(0), data(1), data(2), size(0, 0), size(0, 1));
  else
    fail("there is no kernel named " + name);
  check(cudaGetLastError());
}

double medianSeconds(int samples, const std::function<void()> &restore,
                     const std::function<void()> &run) {
  int cacheBytes = 0;
  check(cudaDeviceGetAttribute(&cacheBytes, cudaDevAttrL2CacheSize, 0));
  size_t flushBytes = 2 * size_t(cacheBytes);
  std::shared_ptr<void> flush = allocate(flushBytes);
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));

  auto sample = [&](bool launches = true) {
    restore();
    char *filler = static_cast<char *>(flush.get());
    size_t piece = flushBytes / 64 / 256 * 256;
    for (size_t from = piece; launches && from + piece <= flushBytes;
         from += piece)
      check(cudaMemcpyAsync(filler, filler + from, piece, cudaMemcpyDefault));
    // The stream is held until all is queued, which keeps the host's latency
    // out.
    static std::atomic<bool> isQueued;
    isQueued = false;
    check(cudaLaunchHostFunc(
        nullptr,
        [](void *) {
          auto end =
              std::chrono::steady_clock::now() + std::chrono::milliseconds(20);
          while (!isQueued && std::chrono::steady_clock::now() < end)
            continue;
        },
        nullptr));
    check(cudaEventRecord(start));
    if (launches)
      run();
    check(cudaEventRecord(stop));
    isQueued = true;
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1e-3 * milliseconds;
  };
  auto warm = std::chrono::steady_clock::now() + warmUp;
  while (std::chrono::steady_clock::now() < warm)
    sample();
  std::vector<double> seconds(samples);
  std::generate(seconds.begin(), seconds.end(), sample);
  std::sort(seconds.begin(), seconds.end());
  std::vector<double> overhead(21);
  std::generate(overhead.begin(), overhead.end(),
                [&] { return sample(false); });
  std::sort(overhead.begin(), overhead.end());

  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return (seconds[(samples - 1) / 2] + seconds[samples / 2]) / 2 -
         0.7 * overhead[overhead.size() / 2];
}

/// `loaded` keeps the inputs, unchanged, for later jobs.
void runJob(const std::string &job, std::map<std::string, Value> &loaded) {
  std::istringstream words(job);
  std::string name, gridText, blockText, output;
  int samples = 0;
  words >> name >> gridText >> blockText >> samples >> output;
  std::vector<Value> values;
  for (std::string text; words >> text;) {
    if (!loaded.count(text))
      loaded[text] = parseValue(text);
    values.push_back(loaded[text]);
  }
  if (values.empty())
    fail("a job is 'KERNEL X,Y,Z X,Y,Z SAMPLES OUTPUT INPUT...'");

  Value initial = values.back();
  Value result = values.back() = makeZeros(initial.shape, sizeof(float));
  dim3 grid = parseExtent(gridText), block = parseExtent(blockText);
  auto run = [&] { launch(name, grid, block, values); };
  auto restore = [&] { copy(initial, result); };
  restore();
  run();
  check(cudaDeviceSynchronize());
  if (output != "-")
    writeNpy(output, result);
  std::cout << (samples > 0 ? medianSeconds(samples, restore, run) : 0)
            << std::endl;
}

} // namespace

int main(int argc, char **argv) {
  std::map<std::string, Value> loaded;
  for (int i = 1; i < argc; ++i)
    runJob(argv[i], loaded);
  for (std::string job; argc == 1 && std::getline(std::cin, job);)
    runJob(job, loaded);
}
