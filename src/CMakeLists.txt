# A raster's distances have the same bits everywhere only if no product is fused with a sum.
set(raster_sources
  search/raster/cpu_search.cpp
  search/raster/directions.cpp
  search/raster/given_costs.cpp
  search/raster/grid.cpp
  search/raster/narrows.cpp
  solver/raster/engine.cpp
  solver/raster/verifier.cpp)
set_source_files_properties(${raster_sources} PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

add_library(gpusssp
  ${raster_sources}
  analysis/assignment.cpp
  analysis/equilibrium.cpp
  graph/build.cpp
  graph/components.cpp
  graph/edges.cpp
  graph/generate.cpp
  graph/graph.cpp
  graph/labels.cpp
  graph/network.cpp
  graph/raster.cpp
  graph/share.cpp
  graph/streets/expansion.cpp
  graph/streets/fragments.cpp
  graph/streets/shapes.cpp
  graph/streets/snapper.cpp
  graph/streets/turns.cpp
  graph/vertex_ids.cpp
  io/bytes/archive.cpp
  io/bytes/decoder.cpp
  io/bytes/decompressor.cpp
  io/bytes/file_set.cpp
  io/bytes/input.cpp
  io/bytes/input_file.cpp
  io/bytes/manifest.cpp
  io/bytes/output_file.cpp
  io/bytes/temporary_file.cpp
  io/bytes/write_queue.cpp
  io/formats/arc_batch.cpp
  io/formats/detect.cpp
  io/formats/dimacs.cpp
  io/formats/galois.cpp
  io/formats/matrix_market.cpp
  io/formats/metis.cpp
  io/formats/npy_raster.cpp
  io/formats/read.cpp
  io/formats/side_files.cpp
  io/labels/label_dictionary.cpp
  io/labels/label_table.cpp
  io/maps/extract.cpp
  io/maps/junctions.cpp
  io/maps/read_map.cpp
  io/maps/restrictions.cpp
  io/maps/streets.cpp
  io/maps/tags.cpp
  io/maps/traveller.cpp
  io/queries/place_table.cpp
  io/queries/planning_files.cpp
  io/queries/query_files.cpp
  io/queries/query_table.cpp
  io/results/chk.cpp
  io/results/csv.cpp
  io/results/geojson.cpp
  io/results/json.cpp
  io/results/loads.cpp
  io/results/npy.cpp
  io/results/results.cpp
  io/results/text_rows.cpp
  io/tables/arc_layout.cpp
  io/tables/arc_table.cpp
  io/tables/column_names.cpp
  io/tables/columns.cpp
  io/tables/edge_list.cpp
  io/tables/lookalikes.cpp
  io/tables/number_style.cpp
  io/tables/table_reader.cpp
  io/tables/table_sample.cpp
  io/tables/tntp.cpp
  io/text/foreign.cpp
  io/text/lines.cpp
  io/text/table.cpp
  io/text/text_input.cpp
  io/text/weights.cpp
  io/writers/text_graphs.cpp
  io/writers/write.cpp
  outputs/betweenness/path_graph.cpp
  outputs/outputs.cpp
  query/answer.cpp
  query/table.cpp
  query/tree.cpp
  search/dijkstra/dijkstra.cpp
  search/potentials/on_host.cpp
  solver/caller_arrays.cpp
  solver/cpu_engine.cpp
  solver/expanded/engine.cpp
  solver/planner.cpp
  solver/potentials.cpp
  solver/solver.cpp
  solver/verifier.cpp
  support/control_group.cpp
  support/memory.cpp
  support/message.cpp
  support/parallel.cpp
  support/text.cpp
  verify/certificate.cpp
  verify/reference.cpp)
add_library(gpusssp::gpusssp ALIAS gpusssp)
set_target_properties(gpusssp PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(gpusssp PUBLIC cxx_std_20)
target_include_directories(gpusssp
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(gpusssp PRIVATE
  $<BUILD_INTERFACE:Boost::headers> ${GPUSSSP_DECOMPRESSORS} ${GPUSSSP_UTF8PROC} Threads::Threads)
target_link_libraries(gpusssp PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(gpusssp PRIVATE ${GPUSSSP_EXPAT})
target_include_directories(gpusssp SYSTEM PRIVATE ${OSMIUM_INCLUDE_DIR} ${PROTOZERO_INCLUDE_DIR})
gpusssp_warnings(gpusssp)

if(GPUSSSP_HAS_CUDA)
  add_library(gpusssp_collective INTERFACE)
  add_library(gpusssp::collective ALIAS gpusssp_collective)
  # Not cuda_std_20, which a consumer's CMake 3.25.1 would reject.
  target_compile_options(gpusssp_collective INTERFACE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  target_include_directories(gpusssp_collective
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(gpusssp_collective INTERFACE CCCL::CCCL)
  if(CUDAToolkit_VERSION VERSION_LESS 12.8)
    # These toolkits lack cuda_fp6.h, and CCCL would take that of a later one in /usr/local/include.
    target_compile_definitions(gpusssp_collective INTERFACE CCCL_DISABLE_NVFP6_SUPPORT)
  endif()
  target_link_libraries(gpusssp PRIVATE $<BUILD_INTERFACE:gpusssp::collective> CUDA::cudart_static)
endif()

if(GPUSSSP_HAS_CUDA)
  file(GLOB gpu_passes CONFIGURE_DEPENDS outputs/*/gpu.cu)
  target_sources(gpusssp PRIVATE
    ${gpu_passes}
    device/graph/device_csr.cu
    device/graph/device_graph.cu
    device/graph/light_rows.cu
    device/network/device_zones.cu
    device/network/kept_arcs.cu
    device/runtime/device.cpp
    device/runtime/device_memory.cpp
    device/runtime/pinning.cpp
    device/runtime/prefix_sums.cu
    device/runtime/resources.cpp
    device/runtime/upload.cpp
    outputs/forest_reader.cu
    search/availability.cpp
    search/dispatcher.cpp
    search/hierarchy/build/build.cpp
    search/hierarchy/build/contraction.cu
    search/hierarchy/build/first_links.cu
    search/hierarchy/build/link_graph.cu
    search/hierarchy/hierarchy_runner.cpp
    search/hierarchy/query/ascent.cpp
    search/hierarchy/query/climb.cu
    search/hierarchy/query/descent.cu
    search/hierarchy/query/meeting.cu
    search/hierarchy/query/shortcuts.cpp
    search/hierarchy/survey.cu
    search/hierarchy/trace/tracer.cu
    search/local/local_searches.cu
    search/potentials/on_device.cu
    search/raster/device_passes.cu
    search/raster/gpu_search.cpp
    search/raster/tile_kernel.cu
    search/searcher.cpp
    search/stepping/instances/f32.cu
    search/stepping/instances/f64.cu
    search/stepping/instances/u32.cu
    search/stepping/instances/u32_widened.cu
    search/stepping/instances/u64.cu
    search/stepping/search_runner.cpp
    search/tree/tree_kernel.cu
    solver/gpu_engine.cpp)
  target_compile_options(gpusssp PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
else()
  target_sources(gpusssp PRIVATE solver/no_cuda.cpp)
endif()
set_source_files_properties(outputs/outputs.cpp
  PROPERTIES COMPILE_DEFINITIONS GPUSSSP_HAS_CUDA=$<BOOL:${GPUSSSP_HAS_CUDA}>)

if(GPUSSSP_HAS_MPI)
  add_subdirectory(search/partition)
endif()
