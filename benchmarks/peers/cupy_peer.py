"""cupy_peer.py DEVICE REPEATS JOBS: for each job, the milliseconds of one call in each of five rounds."""
import json
import sys
import time

import cupy
import numpy
from cupyx.scipy import fft

device, repeats, jobs = sys.argv[1], int(sys.argv[2]), json.loads(sys.argv[3])
assert cupy.cuda.runtime.getDeviceProperties(0)["name"].decode() in device
random = numpy.random.default_rng(1)


def transform(shape, batch):
    host = random.random([batch, *shape, 2], dtype=numpy.float32).view(numpy.complex64)[..., 0]
    data = cupy.asarray(host)
    plan, output = fft.get_fft_plan(data, axes=tuple(range(1, data.ndim))), cupy.empty_like(data)
    run = lambda: plan.fft(data, output, cupy.cuda.cufft.CUFFT_FORWARD)
    return run, lambda: abs(output[-1].get().flat[0] / host[-1].sum(dtype=complex) - 1) < 1e-4


def scan(length):
    data = cupy.asarray(random.random(length, dtype=numpy.float32))
    return lambda: cupy.cumsum(data), lambda: abs(float(cupy.cumsum(data)[-1]) / length - 0.5) < 0.01


def sort(length, dtype):
    floats = dtype == "float32"
    data = cupy.asarray(random.random(length, dtype=dtype) if floats else random.integers(2**32, size=length, dtype=dtype))

    def is_right():
        result = cupy.sort(data).get()
        return (result[1:] >= result[:-1]).all()

    return lambda: cupy.sort(data), is_right


def measure(run, is_right):
    rounds = []
    for _ in range(6):
        start = time.perf_counter()
        for _ in range(repeats):
            run()
        cupy.cuda.Device().synchronize()
        rounds.append((time.perf_counter() - start) * 1e3 / repeats)
    assert is_right()
    return rounds[1:]


PREPARE = {"transform": transform, "scan": scan, "sort": sort}
print(json.dumps([measure(*PREPARE[name](*arguments)) for name, *arguments in jobs]))
