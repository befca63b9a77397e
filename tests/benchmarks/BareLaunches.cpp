// A loop of nothing but cuLaunchKernel, which python_calls.py loads and times.

using LaunchKernel = int (*)(void *kernel, unsigned, unsigned, unsigned,
                             unsigned, unsigned, unsigned, unsigned sharedBytes,
                             void *stream, void **arguments, void **extra);

/// Returns the first error, or 0.
extern "C" int launchMany(LaunchKernel launch, void *kernel, unsigned threads,
                          void *stream, void **arguments, long count) {
  for (long i = 0; i < count; ++i)
    if (int error = launch(kernel, 1, 1, 1, threads, 1, 1, 0, stream, arguments,
                           nullptr))
      return error;
  return 0;
}
