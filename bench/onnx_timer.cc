// onnx_timer MODEL.onnx ROWS INPUTS OUTPUTS prints ONNX Runtime's rows a second on one thread.
// From Python, a call would cost more than a small model does.
#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

int main(int, char** argv) {
  const int64_t rows = atoi(argv[2]), calls = 100000 / rows;
  const int64_t x_shape[] = {rows, atoi(argv[3])}, y_shape[] = {rows, atoi(argv[4])};
  std::vector<float> x(rows * x_shape[1]), y(rows * y_shape[1]);
  std::generate(x.begin(), x.end(), drand48);

  Ort::Env env;
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  Ort::Session model(env, argv[1], options);
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  auto input = Ort::Value::CreateTensor(memory, x.data(), x.size(), x_shape, 2);
  auto output = Ort::Value::CreateTensor(memory, y.data(), y.size(), y_shape, 2);
  const char *x_name = "x", *y_name = "y";
  const Ort::RunOptions run;

  double best = 0;
  for (int round = 0; round < 3; round++) {
    const auto began = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) model.Run(run, &x_name, &input, 1, &y_name, &output, 1);
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
    best = std::max(best, calls * rows / took.count());
  }
  printf("%.0f\n", best);
}
