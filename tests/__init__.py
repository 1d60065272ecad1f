import os

# As the command does, and before they load: these libraries' own threads would only spin.
for library in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
    os.environ.setdefault(library, "1")
