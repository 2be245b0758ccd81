//! Turns triangles into polygons, tile by tile.
