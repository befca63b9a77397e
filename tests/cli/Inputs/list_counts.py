"""Lists the JSON of `analyze`, from standard input, by line."""

import json
import sys

report = json.load(sys.stdin)
assert report["schema"] == 1
for one in sorted(report["results"], key=lambda one: (one["line"], one["kind"])):
    print(f"line {one['line']} {one['kind']}: {one['requests']} {one['actual']} {one['ideal']}",
          *([f"splits {one['splits']}"] if "splits" in one else []))
for one in report["kernels"]:
    print(f"kernel {one['kernel']} {one['arch']}: launches {one['launches']},",
          f"{'some' if one['sampled'] else 'all'} of {one['blocks']} blocks,",
          f"bytes {one['memory_bytes']}, operations {one['operations']}")
