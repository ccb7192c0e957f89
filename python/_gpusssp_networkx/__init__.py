"""What NetworkX needs of the backend until it takes a call.

This lies outside the package, which is slow to import. Every `import networkx` loads this file.
"""

from typing import Any

FUNCTIONS = (
    "all_pairs_dijkstra",
    "all_pairs_dijkstra_path",
    "all_pairs_dijkstra_path_length",
    "all_pairs_shortest_path_length",
    "average_shortest_path_length",
    "betweenness_centrality",
    "betweenness_centrality_subset",
    "bidirectional_dijkstra",
    "center",
    "closeness_centrality",
    "diameter",
    "dijkstra_path",
    "dijkstra_path_length",
    "eccentricity",
    "edge_betweenness_centrality",
    "edge_betweenness_centrality_subset",
    "harmonic_centrality",
    "multi_source_dijkstra",
    "multi_source_dijkstra_path",
    "multi_source_dijkstra_path_length",
    "periphery",
    "radius",
    "shortest_path",
    "shortest_path_length",
    "single_source_dijkstra",
    "single_source_dijkstra_path",
    "single_source_dijkstra_path_length",
    "single_source_shortest_path_length",
    "single_target_shortest_path_length",
    "voronoi_cells",
)


def get_info() -> dict[str, Any]:
    return {
        "backend_name": "gpusssp",
        "project": "gpusssp",
        "package": "gpusssp",
        "short_summary": "Exact shortest paths on NVIDIA GPUs.",
        "functions": {name: {} for name in FUNCTIONS},
        "default_config": {"hierarchy": "auto", "min_work": 100_000},
    }
