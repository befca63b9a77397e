"""Arrays and streams on the stand-in for CUDA, as another library would make them."""

import ctypes
import os
from ctypes import CFUNCTYPE, POINTER, Structure, byref, c_int32, c_int64, c_uint8, c_uint16
from ctypes import c_uint32, c_uint64, c_void_p, py_object

import numpy as np

new_capsule = ctypes.PYFUNCTYPE(py_object, c_void_p, ctypes.c_char_p, c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi))


class Tensor(Structure):
    _fields_ = [("data", c_void_p), ("device_type", c_int32), ("device_id", c_int32),
                ("ndim", c_int32), ("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16),
                ("shape", POINTER(c_int64)), ("strides", POINTER(c_int64)), ("offset", c_uint64)]


class ManagedTensor(Structure):
    _fields_ = [("tensor", Tensor), ("context", c_void_p), ("deleter", c_void_p)]


View = CFUNCTYPE(c_int32, py_object, POINTER(Tensor))
GetStream = CFUNCTYPE(c_int32, c_int32, c_int32, POINTER(c_void_p))


class ExchangeApi(Structure):
    _fields_ = [("major", c_uint32), ("minor", c_uint32), ("unused", 4 * c_void_p),
                ("view", View), ("current_work_stream", GetStream)]


class Driver:
    def __init__(self, log):
        os.environ["FAKE_GPU_LOG"], self.log, self.seen = str(log), log, 0
        self.library = ctypes.CDLL(os.environ["GPURUNNER_FAKE_CUDA"])
        self.call("cuCtxSetCurrent", self.create("cuDevicePrimaryCtxRetain"))

    def call(self, name, *arguments):
        words = [c_void_p(one) if isinstance(one, int) else one for one in arguments]
        assert getattr(self.library, name)(*words) == 0, name

    def create(self, name, argument=0):
        handle = c_void_p()
        self.call(name, byref(handle), argument)
        return handle.value

    def take_calls(self):
        """The names of the calls since the last time that enqueue, wait, allocate or free."""
        lines, self.seen = self.log.read_text()[self.seen:].splitlines(), self.log.stat().st_size
        wanted = "cuLaunch", "cuStreamSynchronize", "cuStreamWaitEvent", "cuMem", "cuModuleUnload"
        return [line.split()[0] for line in lines if line.startswith(wanted)]


class Plain:
    """An array of i32 with only __dlpack__. The driver does no work until it is read."""

    def __init__(self, driver, values, device=0):
        self.driver, self.size, self.asked = driver, c_int64(len(values)), []
        self.address = driver.create("cuMemAlloc_v2", 4 * len(values))
        self.managed = ManagedTensor(
            Tensor(self.address, 2, device, 1, 0, 32, 1, ctypes.pointer(self.size)))
        self.copy(self.address, (host := np.array(values, "i4")).ctypes.data, 0)
        self.dtype = host.dtype

    def copy(self, to, source, stream):
        self.driver.call("cuMemcpyAsync", to, source, 4 * self.size.value, stream)
        self.driver.call("cuStreamSynchronize", stream)

    def read(self, stream):
        host = np.empty(self.size.value, self.dtype)
        self.copy(host.ctypes.data, self.address, stream)
        return host.tolist()

    def __dlpack_device__(self):
        return 2, self.managed.tensor.device_id

    def __dlpack__(self, stream):
        self.asked.append(stream)
        return new_capsule(ctypes.addressof(self.managed), b"dltensor", None)


def make_library(current_stream):
    """A type of array with the C exchange API."""
    def view(array, tensor):
        tensor[0] = array.managed.tensor
        return 0

    def get_stream(device_type, device_id, stream):
        stream[0] = current_stream
        return 0

    class Exchanged(Plain):
        api = ExchangeApi(1, 3, view=View(view), current_work_stream=GetStream(get_stream))
        __dlpack_c_exchange_api__ = new_capsule(ctypes.addressof(api), b"dlpack_exchange_api", None)

    return Exchanged
