target_sources(gpusssp PRIVATE
  availability.cpp
  graph/potentials.cu
  graph/topology.cu
  runtime/device.cpp
  runtime/resources.cpp
  stepping/search_runner.cpp
  tree/tree_kernel.cu
  graph/device_graph.cu
  runtime/device_memory.cpp
  engine.cpp
  tree/tree_engine.cpp
  stepping/kernels/f32.cu
  stepping/kernels/f64.cu
  stepping/kernels/u32.cu
  stepping/kernels/u32_widened.cu
  stepping/kernels/u64.cu)
target_compile_options(gpusssp PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
