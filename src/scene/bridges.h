// Joining lines across a frame's border. Each cluster's layout turns a line towards a port of its
// own choosing; those turns are cut off, so that one bend leads from a lane outside to a lane
// inside.
#pragma once

#include <cstdint>

#include "scene/scene.h"

namespace netloupe::scene {

// How far a point is along the flow.
double depth_of(const Scene& scene, Point point);

uint32_t add_line(Scene& scene, uint32_t first, uint32_t point_count, uint32_t link, bool arrives);

// Cuts off the turn with which a line meets a port, if that is how it ends.
void drop_last_turn(Scene& scene, uint32_t line);

// Adds a line from the end of one to the start of another, which bends between two depths.
uint32_t add_bridge(Scene& scene, uint32_t from_line, uint32_t to_line, double bend_start,
                    double bend_end);

}  // namespace netloupe::scene
