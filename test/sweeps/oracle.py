"""Reads one call as JSON, and prints what NumPy or SciPy gives for it, as a flat list of real numbers."""
import json
import sys

import numpy
import scipy.signal

name, options, data = json.load(sys.stdin)


def array(values, shape, is_complex):
    return numpy.array(values, dtype=float).view(complex if is_complex else float).reshape(shape)


if name == "convolve":
    pair = array(data, options["shape"], False), array(options["filter"], options["filterShape"], False)
    result = scipy.signal.convolve(*pair, mode=options["mode"], method="direct")
elif name == "histogram":
    result = numpy.histogram(data, options["bins"], options["range"])[0]
elif name == "quantiles":
    result = numpy.quantile(data, options["probabilities"])
else:
    shape = options["shape"]
    given = array(data, [*shape[:-1], -1], name != "rfft")
    result = getattr(numpy.fft, f"{name}n")(given, shape, range(len(shape)), options["norm"])

flat = numpy.ascontiguousarray(result).ravel()
print(json.dumps((flat.view(float) if numpy.iscomplexobj(flat) else flat).tolist()))
