// A tour of the C interface, on the sample maps: tour baked/keep.navb baked/galaxy.navb

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "navbake.h"

#define TEXT(text) (int)(text).length, (text).data
#define CHECK(call) check(call, #call)

static const float ROAD[3] = {0, 0, 54};
static const float ROOF[3] = {-6, 12, -8};
static const float WALL_WALK[3] = {22, 6, -2};

static void check(NavbakeStatus status, const char *call) {
    if (status != NAVBAKE_OK) {
        fprintf(stderr, "error: %s: %s\n", call, navbake_status_message(status));
        exit(1);
    }
}

static NavbakeBlob *open_blob(const char *file) {
    NavbakeBlob *blob;
    if (navbake_blob_open(file, 0, &blob) != NAVBAKE_OK) {
        fprintf(stderr, "error: %s\n", navbake_open_message());
        exit(1);
    }
    return blob;
}

static void print_path(const NavbakeQuery *query, const NavbakePath *path) {
    NavbakeSegment segments[16];
    size_t count;
    float length, cost;
    CHECK(navbake_path_length(path, &length));
    CHECK(navbake_path_cost(query, path, &cost));
    printf("path: %.1f m, cost %.1f\n", length, cost);

    CHECK(navbake_path_segments(query, path, segments, 16, &count));
    for (size_t i = 0; i < count; i++) {
        printf("  corners %zu to %zu: %.*s", segments[i].start, segments[i].end,
               TEXT(segments[i].kind));
        if (segments[i].link != NAVBAKE_NO_LINK) {
            NavbakeLink link;
            CHECK(navbake_link_at(query, segments[i].link, &link));
            printf(" '%.*s'", TEXT(link.id));
        }
        printf("\n");
    }
}

static void find_paths(const NavbakeQuery *query, NavbakePath *path) {
    uint32_t finished = 0;
    size_t count;
    CHECK(navbake_find_path(query, NULL, ROAD, WALL_WALK, path));
    while (!finished) { // A server would spend one such budget on each tick.
        CHECK(navbake_relax(query, NULL, path, 4, &finished));
    }
    print_path(query, path);

    // With no buffer, a call only says how long one must be.
    CHECK(navbake_follow_ground(query, path, 1.0f));
    if (navbake_path_corners(path, NULL, 0, &count) == NAVBAKE_SHORT_BUFFER) {
        NavbakeCorner *corners = (NavbakeCorner *)calloc(count, sizeof *corners);
        if (corners && navbake_path_corners(path, corners, count, &count) == NAVBAKE_OK) {
            printf("ground: %zu points, ending %.0f m up\n", count,
                   corners[count - 1].location.position[1]);
        }
        free(corners);
    }
}

static void shut_the_door(const NavbakeQuery *query, NavbakeFilter *filter, NavbakePath *path) {
    uint32_t completion;
    CHECK(navbake_filter_shut_gate(filter, "front-door", 1));
    printf("door shut: %s\n",
           navbake_status_message(navbake_find_path(query, filter, ROAD, ROOF, path)));
    CHECK(navbake_find_partial_path(query, filter, ROAD, ROOF, path, &completion));
    printf("%s ", completion == NAVBAKE_PATH_COMPLETE ? "complete" : "partial");
    print_path(query, path);
}

// One tick of one monster. Returns 1 at the goal.
static int chase(NavbakeQuery *query, NavbakeLocation *monster, const NavbakeLocation *goal) {
    const float stride = 0.25f, *at = monster->position;
    NavbakeSteering steering;
    CHECK(navbake_steer(query, NULL, at, monster->polygon, goal, &steering));
    monster->polygon = steering.polygon;

    float *to = steering.corner;
    float distance = hypotf(to[0] - at[0], to[2] - at[2]);
    if (distance > stride) {
        to[0] = at[0] + (to[0] - at[0]) * stride / distance;
        to[2] = at[2] + (to[2] - at[2]) * stride / distance;
    } else if (steering.target == NAVBAKE_TARGET_LINK) {
        NavbakeLink link;
        CHECK(navbake_link_at(query, steering.link, &link));
        *monster = link.to;
        return 0;
    }
    CHECK(navbake_move_along(query, NULL, monster, to, monster));
    return distance <= stride && steering.target == NAVBAKE_TARGET_GOAL;
}

static float next_random(void *context) {
    uint32_t *state = (uint32_t *)context;
    *state = *state * 1664525u + 1013904223u;
    return (float)(*state >> 8) / 16777216.0f;
}

static void move_about(NavbakeQuery *query) {
    NavbakeLocation road, monster, goal;
    NavbakeRay ray;
    NavbakeWall wall;
    uint32_t seed = 1;
    int ticks = 1;
    CHECK(navbake_closest_point(query, NULL, ROAD, &road));
    CHECK(navbake_closest_point(query, NULL, WALL_WALK, &goal));
    CHECK(navbake_raycast(query, NULL, &road, WALL_WALK, &ray));
    printf("ray: %s after %.0f%%\n", ray.outcome == NAVBAKE_RAY_CLEAR ? "clear" : "stopped",
           100 * ray.fraction);
    CHECK(navbake_nearest_wall(query, NULL, &goal, 10.0f, &wall));
    printf("nearest wall: %.1f m\n", wall.distance);

    CHECK(navbake_random_point(query, NULL, &road, 5.0f, next_random, &seed, &monster));
    while (!chase(query, &monster, &goal)) {
        ticks++;
    }
    printf("monster: arrived after %d ticks\n", ticks);
}

static void plan_routes(NavbakeRouter *router) {
    NavbakeNode from, goal;
    size_t found, count;
    CHECK(navbake_node_find(router, "Cradle", &from));
    CHECK(navbake_node_find(router, "Slag", &goal));
    CHECK(navbake_find_routes(router, from, goal, 2, &found));
    for (size_t route = 0; route < found; route++) {
        NavbakeLeg legs[32];
        double cost;
        CHECK(navbake_route_cost(router, route, &cost));
        CHECK(navbake_route_legs(router, route, legs, 32, &count));
        printf("route %zu, %.1f hours:", route + 1, cost);
        for (size_t i = 0; i < count; i++) {
            printf(" %.*s", TEXT(legs[i].kind));
        }
        printf("\n");
    }
}

int main(int argc, char **argv) {
    NavbakeQuery *query;
    NavbakeFilter *filter;
    NavbakePath *path;
    NavbakeRouter *router;
    if (argc != 3) {
        fprintf(stderr, "usage: tour keep.navb galaxy.navb\n");
        return 2;
    }

    NavbakeBlob *keep = open_blob(argv[1]);
    CHECK(navbake_query_new(keep, &query));
    CHECK(navbake_filter_new(keep, &filter));
    CHECK(navbake_path_new(&path));
    navbake_blob_close(keep); // The query and the filter keep it mapped.
    find_paths(query, path);
    shut_the_door(query, filter, path);
    move_about(query);
    navbake_path_free(path);
    navbake_filter_free(filter);
    navbake_query_free(query);

    NavbakeBlob *galaxy = open_blob(argv[2]);
    CHECK(navbake_router_new(galaxy, &router));
    plan_routes(router);
    navbake_router_free(router);
    navbake_blob_close(galaxy);
    return 0;
}
