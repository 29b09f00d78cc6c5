extends VolumeSuite
## What a crowd's dozing skeletons must share with waking ones. Each case runs both ways.

const HAND = Vector3.RIGHT

var body: Node3D
var skeleton: Skeleton3D
var hip: CombatHurtbox3D
var hand: CombatHurtbox3D


func test_losing_a_hurtbox_sweeps_nothing_across_the_body():
	var case = func():
		_blade(HAND / 2)
		_step(3)
		hip.free()
		return _step(2)
	_both_ways(case, 0)


func test_a_dash_through_a_blade_lands_whatever_changed_before_it():
	var changes = [
		func(): hip.free(),
		func(): world.history_seconds = 1,
		_change_and_query,
	]
	for change in changes:
		var case = func():
			_blade(HAND + Vector3.BACK * 3)
			_step(3)
			body.position.z = 6
			change.call()
			return _step()
		_both_ways(case, 1)


func test_a_query_finds_a_changed_box_where_the_last_step_had_it():
	var case = func():
		body.position.y = 5
		hip.enabled = false
		return _rays([HAND, HAND + Vector3.UP * 5])
	_both_ways(case, [1, 0])
	var grown = func():
		hand.shape.radius = 2
		return _rays([HAND * 2.9])
	ProjectSettings.set_setting("hitcone/crowd_size", 1024)
	_stand()
	same(grown.call(), [1])


func test_limbs_are_measured_again_when_dozing_resumes():
	var case = func():
		world.history_seconds = 1
		skeleton.set_bone_pose_position(1, HAND * 2)
		_step(2)
		world.history_seconds = 0
		_blade(HAND * 2)
		return _step()
	_both_ways(case, 1)


func test_many_queries_see_the_same_as_one():
	_both_ways(func(): return range(40).map(func(_ray): return _rays([HAND])[0]).min(), 1)


func _both_ways(case, expected):
	for crowd_size in [0, 1024]:
		ProjectSettings.set_setting("hitcone/crowd_size", crowd_size)
		_stand()
		same(case.call(), expected, "with crowd_size %d" % crowd_size)
		for node in stage.get_children():
			node.free()


func _stand():
	world.auto_step = false
	world.history_seconds = 0
	skeleton = rig(["hip", "hand"])
	skeleton.set_bone_pose_position(1, HAND)
	body = skeleton.get_parent()
	hip = hurtbox({bone = "hip", shape = Props.sphere_shape(0.1)}, skeleton)
	hand = hurtbox({bone = "hand", shape = Props.sphere_shape(0.1)}, skeleton)
	_step(3)


func _change_and_query():
	hip.payload = 1
	_rays([HAND, HAND + Vector3.BACK * 6])


func _blade(at):
	hitbox({shape = Props.sphere_shape(0.05)}, fighter(at))


## Gives the number of hits.
func _step(count = 1):
	landed.clear()
	for step in count:
		world.step(1 / 60.0)
	return landed.size()


func _rays(points):
	var query = CombatQuery3D.of(self)
	var side = Vector3.BACK * 0.5
	return points.map(func(point): return query.raycast_all(point + side, point - side).size())
