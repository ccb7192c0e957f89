#pragma once

// The whole host API.

#include <gpusssp/answer.hpp>
#include <gpusssp/edges.hpp>
#include <gpusssp/equilibrium.hpp>
#include <gpusssp/error.hpp>
#include <gpusssp/generate.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/graph_share.hpp>
#include <gpusssp/hierarchy.hpp>
#include <gpusssp/labels.hpp>
#include <gpusssp/maps.hpp>
#include <gpusssp/places.hpp>
#include <gpusssp/planning_files.hpp>
#include <gpusssp/potentials.hpp>
#include <gpusssp/query.hpp>
#include <gpusssp/raster.hpp>
#include <gpusssp/read.hpp>
#include <gpusssp/results.hpp>
#include <gpusssp/shapes.hpp>
#include <gpusssp/solver.hpp>
#include <gpusssp/table.hpp>
#include <gpusssp/tree.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/verify.hpp>
#include <gpusssp/vertex_ids.hpp>
#include <gpusssp/write.hpp>
