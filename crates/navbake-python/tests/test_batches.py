import concurrent.futures
import multiprocessing
import os
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import navbake
from navbake import Status


def alone(query, *arguments, missing=None, **options):
    try:
        return query(*arguments, **options)
    except navbake.OffMeshError:
        return Status.OFF_MESH if missing is None else missing
    except navbake.NoRouteError:
        return Status.UNREACHABLE


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("threads", [1, 3, None])
def test_a_batch_gives_what_single_calls_do(yard, pairs, partial, threads):
    navbake.set_threads(threads)
    options = {"filter": navbake.Filter(yard), "partial": partial}
    options["filter"].shut_gate("door")
    paths = yard.find_paths(*pairs, costs=True, **options)
    assert len(paths) == len(list(paths)) == 600
    assert len(set(paths.status)) == 3
    for index, ends in enumerate(zip(*pairs, strict=True)):
        path = alone(yard.find_path, *ends, **options)
        found = paths.status[index], paths.lengths[index], paths.costs[index]
        if isinstance(path, Status):
            assert_array_equal(found, [path, np.nan, np.nan])
            assert paths[index].shape == (0, 3)
        else:
            assert found == (not path.complete, path.length, path.cost)
            assert_array_equal(paths[index - 600], path.points)


def test_so_do_the_other_batches(yard, pairs):
    nowhere = [np.nan] * 3
    closest = [alone(yard.closest_point, point, missing=nowhere) for point in pairs[0]]
    assert_array_equal(yard.closest_points(pairs[0]), closest)
    assert_array_equal(yard.are_reachable(*pairs), yard.find_paths(*pairs).complete)
    missing = False, np.nan, nowhere
    rays = [alone(yard.raycast, *ends, missing=missing)[:3] for ends in zip(*pairs, strict=True)]
    for found, expected in zip(yard.raycasts(*pairs), zip(*rays, strict=True), strict=True):
        assert_array_equal(found, expected)


def test_arrays_of_any_layout_and_one_point_for_all(yard, pairs):
    starts, goal = pairs[0].round(), (5, 0, 5)
    expected = yard.find_paths(starts, np.tile(goal, (600, 1))).lengths
    unaligned = np.frombuffer(b" " + starts.tobytes(), offset=1).reshape(-1, 3)
    forms = [starts.astype(kind) for kind in ["f4", ">f8", "i2"]]
    for form in [*forms, unaligned, starts.tolist(), np.asfortranarray(starts)]:
        assert_array_equal(yard.find_paths(form, goal).lengths, expected)
    assert_array_equal(yard.find_paths(starts[::-2], goal).lengths, expected[::-2])
    assert yard.find_paths([], goal).offsets.tolist() == [0]
    assert yard.closest_points(np.empty((0, 3))).shape == (0, 3)


def test_other_threads_run_during_a_batch_and_may_change_its_filter(yard):
    rules, started = navbake.Filter(yard), threading.Event()
    starts = np.tile([35.0, 0, 5], (30_000, 1))
    yard.find_paths(starts[0], starts[0])

    def batch():
        started.set()
        return yard.find_paths(starts, (35, 0, 35), filter=rules)

    # With so long an interval, this thread goes on only when the other lets go of the lock.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = pool.submit(batch)
        started.wait()
        was_running = not running.done()
        rules.shut_gate("door")
        sys.setswitchinterval(interval)
    assert was_running
    assert running.result().complete.all()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(yard, pairs):
    expected = yard.find_paths(*pairs).lengths
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_array_equal(yard.find_paths(*pairs).lengths, expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_batch_on_a_large_map_gives_the_same():
    # Rows of 200 squares, which are joined in pairs at one end.
    cells = [(x, 3 * row + z) for row in range(126) for x in range(200) for z in (0, 2)]
    cells = [(x, z + z // 3) for x, z in cells] + [(0, 4 * row + 1) for row in range(126)]
    square = np.array([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]])
    mesh = navbake.bake(navbake.Polygons([np.add(square, (x, 0, z)) for x, z in cells]))
    assert mesh.polygon_count >= 50_000
    starts = [(x + 0.5, 0, 0.5) for x in range(0, 200, 7)]
    goals = [(150.5, 0, [2.5, 4.5, -50][index % 3]) for index in range(len(starts))]
    paths = mesh.find_paths(starts, goals, costs=True)
    assert len(set(paths.status)) == 3
    for index, ends in enumerate(zip(starts, goals, strict=True)):
        path = alone(mesh.find_path, *ends)
        if isinstance(path, Status):
            assert paths.status[index] == path
        else:
            assert paths.costs[index] == path.cost
            assert_array_equal(paths[index], path.points)
