target_sources(gpusssp PRIVATE
  device.cpp
  device_graph.cu
  device_memory.cpp
  engine.cpp
  kernels/f32.cu
  kernels/f64.cu
  kernels/u32.cu
  kernels/u32_widened.cu
  kernels/u64.cu)
target_compile_options(gpusssp PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
