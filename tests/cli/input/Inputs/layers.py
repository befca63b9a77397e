"""Writes a function of 40 equal layers, of which only number 29 fails, in the way that is named.

The lines at which that has to be reported end with "// here".
"""

import sys

START = """#same = affine_map<(i) -> (i)>
!Row = memref<64xi32>
!Fields = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
func.func @main(%ones: !Row, %zeros: !Row, %out: !Row, %n: index, %huge: index) {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %long = memref.cast %ones : !Row to memref<?xi32>
  %none = memref.cast %zeros : !Row to memref<?xi32>
  %short = memref.reinterpret_cast %ones to offset: [0], sizes: [%c1], strides: [1]
      : !Row to memref<?xi32>
  %address = arith.index_cast %n : index to i64
  %invalid = llvm.inttoptr %address : i64 to !llvm.ptr
  %good = builtin.unrealized_conversion_cast %ones : !Row to !Fields
  %bad = llvm.insertvalue %invalid, %good[1] : !Fields
  %wild = builtin.unrealized_conversion_cast %bad : !Fields to !Row
  %far = memref.cast %wild : !Row to memref<?xi32>"""
BODY = """linalg.generic {{indexing_maps = [#same, #same], iterator_types = ["parallel"]}} \
ins({source} : !Row) outs(%out : !Row) {{{outer}
  ^bb0(%x: i32, %old: i32):
    %new = {op} %old, %x : i32{inner}
    linalg.yield %new : i32
  }}"""
LAUNCH = """gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1) \
threads(%x, %y, %z) in (%g = {threads}, %h = %c1, %i = %c1) {{{outer}
    %value = memref.load {source}[%x] : memref<?xi32>{inner}
    {check}
    memref.store %value, %out[%x] : !Row
    gpu.terminator
  }}"""


def write_layer(kind: str, fails: bool) -> str:
    mark = " // here" if fails else ""
    if kind == "crash":
        return BODY.format(source="%wild" if fails else "%ones", op="arith.addi", outer=mark,
                           inner="")
    if kind == "copy":
        return f"memref.copy {'%wild' if fails else '%ones'}, %out : !Row to !Row{mark}"
    if kind == "division":
        return BODY.format(source="%zeros" if fails else "%ones", op="arith.divsi", outer="",
                           inner=mark)
    if kind == "allocation":
        return (f"%t@ = memref.alloc({'%huge' if fails else '%n'}) : memref<?xi32>{mark}\n"
                "  linalg.fill ins(%one : i32) outs(%t@ : memref<?xi32>)")
    fields = {"threads": "%n", "source": "%long", "outer": "", "inner": "", "check": ""}
    if kind == "launch":
        fields |= {"threads": "%huge" if fails else "%n", "outer": mark}
    elif kind == "assertion":
        fields["source"] = "%none" if fails else "%long"
        fields["check"] = f'%ok = arith.trunci %value : i32 to i1\n    cf.assert %ok, "odd"{mark}'
    else:
        fields |= {"source": {"bounds": "%short", "fault": "%far"}[kind] if fails else "%long",
                   "inner": mark}
    return LAUNCH.format(**fields)


print(START)
for layer in range(40):
    print(" ", write_layer(sys.argv[1], layer == 29).replace("@", str(layer)))
print("  return\n}")
