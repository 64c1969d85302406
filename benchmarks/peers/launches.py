"""launches.py DEVICE SOURCE STREAMED AWAITED: microseconds for each launch through PyOpenCL."""
import json
import sys
import time

import numpy
import pyopencl as cl

name, source, streamed, awaited = sys.argv[1:]
device = next(device for platform in cl.get_platforms() for device in platform.get_devices() if name in device.name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
kernel = cl.Program(context, source).build().add
kernel.set_scalar_arg_dtypes([None, numpy.uint32])
sums = numpy.zeros(64, numpy.uint32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=sums)
expected = 0


def launch(count, finish_each):
    global expected
    start = time.perf_counter()
    for step in range(count):
        kernel(queue, (64,), (64,), buffer, step)
        if finish_each:
            queue.finish()
    queue.finish()
    expected += count * (count - 1) // 2
    return (time.perf_counter() - start) * 1e6 / count


launch(2000, False)
figures = {"streamed": launch(int(streamed), False), "awaited": launch(int(awaited), True)}
cl.enqueue_copy(queue, sums, buffer)
assert (sums == expected % 2**32).all()
print(json.dumps(figures))
