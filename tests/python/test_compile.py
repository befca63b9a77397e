"""Sources, options, the cache, and looking up what can be called."""

import pickle
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import LAYER, REPORTS, SAXPY, run_python

ANSWER = "func.func @f() -> i32 {\n  %0 = arith.constant ${N} : i32\n  return %0 : i32\n}\n"


def forbid_processes(monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("it was compiled again"))


@pytest.mark.parametrize("change", [
    str, str.encode, lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"),
    lambda text: SimpleNamespace(operation=SimpleNamespace(get_asm=lambda **_: text))])
def test_kinds_of_source(change):
    assert mgr.compile(change(ANSWER), defines={"N": 7})["f"]() == 7


def test_a_path_is_named_in_errors(tmp_path):
    path = tmp_path / "a b\udcff.mlir"
    path.write_text(ANSWER)
    assert mgr.compile(path, defines={"N": -3})["f"]() == -3
    with pytest.raises(mgr.Error, match=r"a b.\.mlir:2:\d+: error: (.|\n)*constant x") as info:
        mgr.compile(path, defines={"N": "x"})
    assert info.value.status == 2
    assert pickle.loads(pickle.dumps(info.value)).status == 2


@pytest.mark.parametrize("source, options, status, message", [
    ("kernel.mlir", {}, 2, "for the file, pass Path"),
    (SAXPY.with_name("none.mlir"), {}, 2, "cannot read"),
    (3, {}, 2, "neither MLIR text"),
    (SAXPY, {"fastmath": True}, 2, "fastmath"),
    (SAXPY, {"opt_level": 9}, 2, "-O"),
    (SAXPY, {"device": "tpu"}, 2, "unknown device 'tpu'"),
    (SAXPY, {"device": "cuda:99"}, 3, "error: "),
    (SAXPY, {"entry": "absent"}, 2, "@absent is not defined"),
    (SAXPY, {"help": True}, 2, "--help"),
    (SAXPY, {"defines": {"N": "\0"}}, 2, "null byte"),
    (SAXPY, {"timeout": "soon"}, 2, "timeout"),
    ("func.func private @g()\nfunc.func @f() {\n  call @g() : () -> ()\n  return\n}", {}, 2,
     "<string>:3:3: error: 'g' is declared but not defined")])
def test_refusals(source, options, status, message):
    with pytest.raises(mgr.Error, match=message) as info:
        mgr.compile(source, **options)
    assert info.value.status == status


def test_options_reach_the_compiler():
    source = """
    gpu.module @kernels {
      gpu.func @f(%x: memref<f32>, %a: f32, %b: f32) kernel {
        %square = arith.mulf %a, %a : f32
        %sum = arith.addf %square, %b : f32
        memref.store %sum, %x[] : memref<f32>
        gpu.return
      }
    }"""
    x, a = np.zeros((), "f4"), 1 + 2 ** -12
    for contracts, expected in (False, 0), (True, 2 ** -24):
        program = mgr.compile(source, device="cpu", fp_contract=contracts)
        program["f"](x, a, -(1 + 2 ** -11), block=1)
        assert x == expected


def test_values_of_options():
    source = ANSWER.replace("i32", "f64")
    for value in 1e-5, -1e20, np.float32(2 ** -30), 0.5:
        function = mgr.compile(source, defines={"N": value}, sync_launches=True,
                               timeout=np.float32(60), schedule_seed=np.int64(1))["f"]
        assert function() == pytest.approx(value, rel=1e-7)


def test_a_hit_starts_no_process(monkeypatch):
    mgr.compile(ANSWER, defines={"N": 1}, opt_level=1)
    forbid_processes(monkeypatch)
    assert mgr.compile(ANSWER, opt_level=1, defines={"N": 1})["f"]() == 1


def test_no_cache_and_a_damaged_one(tmp_path):
    assert mgr.compile(ANSWER, defines={"N": 2}, cache_dir=tmp_path, no_cache=True)["f"]() == 2
    assert not list(tmp_path.iterdir())
    mgr.compile(ANSWER, defines={"N": 2}, cache_dir=tmp_path)
    entries = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert entries
    for path in entries:
        path.write_bytes(path.read_bytes()[:-1])
    assert mgr.compile(ANSWER, defines={"N": 2}, cache_dir=tmp_path)["f"]() == 2


def test_an_edit_to_a_linked_file_is_seen(tmp_path):
    source = """
    gpu.module @kernels {
      func.func private @number() -> i32
      gpu.func @f(%x: memref<i32>) kernel {
        %number = func.call @number() : () -> i32
        memref.store %number, %x[] : memref<i32>
        gpu.return
      }
    }"""
    library, x = tmp_path / "number.ll", np.zeros((), "i4")
    for number in 1, 2:
        library.write_text(f"define i32 @number() {{ ret i32 {number} }}")
        mgr.compile(source, link_bitcode=[library])["f"](x, block=1)
        assert x == number


def test_timing_is_shown_each_time(capsys):
    for _ in range(2):
        mgr.compile(ANSWER, defines={"N": 3}, timing=True)
        assert "cache: " in capsys.readouterr().err


def test_warnings_are_pythons():
    for _ in range(2):
        with pytest.warns(mgr.CompileWarning, match="7:5: warning: the format uses only") as caught:
            mgr.compile(REPORTS.replace("%d", ""))
        assert caught[0].filename == __file__


def test_names():
    program = mgr.compile("""
    func.func @exp() -> i1 {
      %true = arith.constant true
      return %true : i1
    }
    func.func private @hidden() { return }
    func.func @odd(%v: vector<4xf32>) { return }
    gpu.module @one { gpu.func @k() kernel { gpu.return } gpu.func @only() kernel { gpu.return } }
    gpu.module @two { gpu.func @k() kernel { gpu.return } }""")
    assert list(program) == ["exp", "one::k", "only", "two::k"]
    assert program["@exp"]() is True
    assert program["only"] is program["one::only"]
    assert "two::k" in program and "hidden" not in program and program.get("hidden") is None
    for name, message in [("k", "choose one of one::k, two::k"), ("hidden", "there is exp, "),
                          ("odd", "cannot be called: arg0 has the type 'vector<4xf32>'")]:
        with pytest.raises(KeyError, match=message):
            program[name]


def test_a_function_tells_its_types():
    layer = mgr.compile(LAYER)["layer"]
    assert layer.__name__ == "layer"
    assert layer.__doc__.startswith(
        "@layer(%x: memref<?x8xf32>, %w: memref<8x4xf32>) -> memref<?x4xf32>")


def test_importing_is_light_and_exports_no_llvm():
    assert run_python("""
        import ctypes, sys
        import mlir_gpu_runner
        library = ctypes.CDLL(mlir_gpu_runner._native.__file__)
        print([name for name in ("PyInit__native", "_ZN4llvm4errsEv", "gpurunnerAt")
               if hasattr(library, name)], {"numpy", "subprocess", "json"} & set(sys.modules))
        """) == "['PyInit__native'] set()\n"
