"""PyTorch's tensors, on the device of the tests."""

import pytest

import mlir_gpu_runner as mgr
from pages import run_page
from sources import LAYER, SAXPY, TEST_DEVICE, WIDEN, copy

torch = pytest.importorskip("torch")
DEVICE = "cuda" if TEST_DEVICE == "cuda" else "cpu"


class WithoutExchangeApi(torch.Tensor):
    """As the tensors of PyTorch before 2.10 are."""

    __dlpack_c_exchange_api__ = None


def test_the_page():
    assert run_page("docs/pytorch.md")["forward"].trials[0].status == "ok"


@pytest.mark.parametrize("kind", [torch.Tensor, torch.nn.Parameter, WithoutExchangeApi])
def test_views(kind):
    source = torch.randn(10, 10, device=DEVICE, requires_grad=True)
    target = torch.zeros(4, 10, device=DEVICE)
    copy()(source[1::3, 2:6].as_subclass(kind), target.T[5:8].as_subclass(kind))
    assert torch.equal(target[:, 5:8].T, source[1::3, 2:6]) and target.count_nonzero() == 12


@pytest.mark.parametrize("element, dtype", [
    ("f16", "float16"), ("bf16", "bfloat16"), ("f8E4M3FN", "float8_e4m3fn"),
    ("f8E5M2", "float8_e5m2")])
def test_narrow_floats(element, dtype):
    narrow = torch.tensor([0.3, -2, 17, 0], device=DEVICE).to(getattr(torch, dtype))
    wide = torch.zeros(4, device=DEVICE)
    same = torch.from_dlpack(mgr.compile(WIDEN, defines={"T": element})["widen"](narrow, wide))
    assert (same.dtype, same.device) == (narrow.dtype, narrow.device)
    assert torch.equal(wide, narrow.float()) and torch.equal(same.float(), wide)


def test_a_function_on_tensors():
    x, w = torch.rand(5, 8, device=DEVICE), torch.rand(8, 4, device=DEVICE)
    y = mgr.compile(LAYER, map_to_gpu=True)["layer"](x, w)
    torch.testing.assert_close(torch.from_dlpack(y), (x @ w) ** 2)


@pytest.mark.parametrize("make", [
    lambda: torch.ones(4, device="meta"), lambda: torch.ones(4).to_sparse(),
    lambda: torch.ones(4, dtype=torch.bfloat16), lambda: torch.ones(1).expand(4),
    lambda: torch.ones(1, dtype=torch.cfloat).conj().imag])
def test_wrong_tensors(make):
    with pytest.raises(mgr.ArgumentError, match=r"arg1 \(%x\)"):
        mgr.compile(SAXPY)["saxpy"](1, make(), torch.ones(1), block=1)


@pytest.mark.parametrize("kind", [torch.Tensor, WithoutExchangeApi])
@pytest.mark.parametrize("element, make", [
    ("complex<f32>", lambda: torch.full((2, 1), 1j).conj()),
    ("complex<f32>", lambda: torch._neg_view(torch.full((2, 1), 1j))),
    ("f32", lambda: torch.full((2,), 1j).conj().imag[:, None]),
    ("f32", lambda: torch._neg_view(torch.ones(2, 2))),
    ("i32", lambda: torch._neg_view(torch.ones(2, 2, dtype=torch.int32)))])
def test_a_lazy_view_is_refused(kind, element, make):
    view = make()
    with pytest.raises(mgr.ArgumentError, match="arg0 .*(lazy view|conjugate bit)"):
        copy(element)(view.as_subclass(kind), torch.empty(view.shape, dtype=view.dtype))
