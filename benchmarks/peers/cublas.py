"""cuBLAS's SGEMM through PyTorch: cublas.py DEVICE M N K [M N K]... It is timed as blas/measure.js does."""
import json
import math
import sys
import time

import torch

assert torch.cuda.get_device_name() in sys.argv[1]
torch.backends.cuda.matmul.allow_tf32 = False


def measure(m, n, k):
    a, b, c = (torch.rand(shape, device="cuda") - 0.5 for shape in [(m, k), (k, n), (m, n)])
    best, repeats = math.inf, 1
    for _ in range(12):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(repeats):
            torch.mm(a, b, out=c)
        torch.cuda.synchronize()
        best = min(best, (time.perf_counter() - start) * 1e3 / repeats)
        repeats = min(200, math.ceil(20 / best))
    expected = a[-1].cpu().double() @ b.cpu().double()
    assert (c[-1].cpu() - expected).abs().max() < 1e-5 * math.sqrt(k) + 1e-7 * k
    return best


sizes = [int(size) for size in sys.argv[2:]]
print(json.dumps([measure(*sizes[at : at + 3]) for at in range(0, len(sizes), 3)]))
