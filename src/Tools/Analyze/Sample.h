// A stratified sample of a grid, as an order of its clusters.

#ifndef GPURUNNER_TOOLS_ANALYZE_SAMPLE_H
#define GPURUNNER_TOOLS_ANALYZE_SAMPLE_H

#include "contracts/Target.h"

#include "llvm/ADT/DenseSet.h"

namespace gpurunner::analysis {

/// A grid's faces, edges and corners often differ from its interior, so each is
/// a stratum. Within one, a Kronecker sequence spreads every prefix of the
/// sample evenly along each axis.
class Sample {
public:
  explicit Sample(const Dim3 &grid);

  /// Adds a cluster. There must be one left, and the sample must be open.
  void draw();
  /// Whether each stratum has a cluster in it.
  bool isComplete() const;
  void close();

  /// Those that were drawn come first. Once it is closed, the rest follow.
  int64_t findCluster(int64_t position) const;
  size_t findStratum(int64_t cluster) const;
  int64_t getSize(size_t stratum) const { return volume(strata[stratum].size); }

private:
  struct Stratum {
    Dim3 start{}, size{};
    int64_t numDrawn = 0;
  };

  Dim3 grid;
  std::array<Stratum, 27> strata;
  std::vector<int64_t> drawn, sorted;
  llvm::DenseSet<int64_t> isDrawn;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_SAMPLE_H
