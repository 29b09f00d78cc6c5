extends VolumeSuite


func _found_at(x, seconds_ago):
	var query = CombatQuery3D.of(self)
	query.rewind_seconds = seconds_ago
	return query.raycast_all(Vector3(x, 2, 0), Vector3(x, -2, 0)).size()


func _run_along(places):
	world.auto_step = false
	var runner = hurtbox({shape = Props.sphere_shape(0.02)})
	for x in places:
		runner.position.x = x
		world.step(0.1)
	return runner


func test_query_sees_the_past_between_steps_and_no_further_than_the_history():
	world.history_seconds = 0.3
	var runner = _run_along([0, 1, 2, 3, 4, 5, 6])
	same(
		[_found_at(6, 0), _found_at(5, 0.1), _found_at(3.75, 0.225), _found_at(3, 9)], [1, 1, 1, 1]
	)
	same([_found_at(6, 0.1), _found_at(2, 0.4), runner.position.x], [0, 0, 6.0])


func test_past_never_lies_across_a_teleport():
	world.history_seconds = 1
	_run_along([0, 1, 41, 42])
	same([_found_at(21, 0.15), _found_at(1, 0.16), _found_at(41, 0.14)], [0, 1, 1])


func test_hurtbox_is_seen_as_it_was():
	world.history_seconds = 1
	var runner = _run_along([0, 0])
	runner.enabled = false
	world.step(0.1)
	runner.shape = Props.sphere_shape(1)
	runner.enabled = true
	world.step(0.1)
	same(
		[0.0, 0.1, 0.2].map(func(ago): return [_found_at(0, ago), _found_at(0.5, ago)]),
		[[1, 1], [0, 0], [1, 0]]
	)
	hurtbox({position = Vector3.RIGHT * 5})
	world.step(0.1)
	same([_found_at(5, 0), _found_at(5, 0.2)], [1, 0])


func test_with_no_history_the_query_sees_the_present():
	_run_along([0, 1, 2])
	same([_found_at(1, 0.1), _found_at(2, 0.1)], [0, 1])
