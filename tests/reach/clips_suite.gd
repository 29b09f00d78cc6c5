extends VolumeSuite
## Runs: 60 20
##
## `measure_clip`, held against what the same clip then strikes.

const RADIUS = 0.3
const HEIGHT = 1.8

var body: CharacterBody3D
var puppet: Puppet
var sword: CombatHitbox3D


func before_each():
	super()
	body = add(CharacterBody3D.new(), {position = Vector3(30, 2, -7), rotation = Vector3.UP * 0.7})
	puppet = add(Puppet.new(), {}, body)
	puppet.player.playback_default_blend_time = 0
	sword = blade(puppet.skeleton, {bone = "HandR", hit_window = &"swing"}, 0.55)


func _measure(clip, direction = Vector3.BACK):
	return AbilityReach.measure_clip(sword, clip, direction, RADIUS, HEIGHT)


## Checks that a capsule 2 cm inside the reach is struck, and one 2 cm outside is not.
func _hold_against_play(clip, direction = Vector3.BACK):
	var reach = _measure(clip, direction)
	var stance = body.transform
	var dummies = []
	for slack in [-0.02, 0.02]:
		var offset = stance.basis.orthonormalized() * direction.normalized() * (reach + slack)
		var capsule = {shape = Props.capsule_shape(RADIUS, HEIGHT), position = Vector3.UP * 0.9}
		dummies.append(hurtbox(capsule, fighter(stance.origin + offset)))
	landed.clear()
	await frames(2)
	puppet.player.play(clip)
	await seconds(0.7)
	same(landed.map(func(hit): return hit.hurtbox), [dummies[0]], "%s at %s m" % [clip, reach])
	dummies.map(func(dummy): dummy.get_parent().free())
	body.transform = stance
	return reach


func _follow_root_motion():
	var player = puppet.player
	var turned = player.get_root_motion_rotation_accumulator()
	body.quaternion *= player.get_root_motion_rotation()
	body.position += body.quaternion * turned.inverse() * player.get_root_motion_position()


func test_each_attack_reaches_as_far_as_it_is_measured_to():
	for clip in ["attack_1", "attack_2", "attack_3"]:
		check(await _hold_against_play(clip) > 1.7)
	check(await _hold_against_play("attack_1", Vector3(-1, 0, 1)) > 1.7)


func test_scale_and_a_turned_model_count():
	body.scale = Vector3.ONE * 1.2
	puppet.rotation.y = PI
	check(await _hold_against_play("attack_3", Vector3.FORWARD) > 2.0)


func test_root_motion_counts():
	var standing = _measure("attack_1")
	puppet.skeleton.add_bone("Root")
	var lunge = puppet.player.get_animation("attack_1")
	var track = lunge.add_track(Animation.TYPE_POSITION_3D)
	lunge.track_set_path(track, "Skeleton:Root")
	lunge.position_track_insert_key(track, 0.0, Vector3(0, 0, 5))
	lunge.position_track_insert_key(track, 0.6, Vector3(0, 0, 7))
	puppet.player.root_motion_track = "Skeleton:Root"
	puppet.player.mixer_applied.connect(_follow_root_motion)
	near(await _hold_against_play("attack_1"), standing + 0.83, 0.05)


func test_a_blade_under_an_attachment_or_in_a_socket_measures_the_same_off_the_tree_too():
	var on_the_bone = _measure("attack_1")
	sword.bone = ""
	sword.reparent(puppet.socket("HandR"), false)
	near(_measure("attack_1"), on_the_bone)
	stage.remove_child(body)
	near(_measure("attack_1"), on_the_bone)
	stage.add_child(body)
	var hilt = add(Node3D.new())
	sword.reparent(hilt, false)
	sword.combatant = body
	CombatRig.attach_to_bone(hilt, puppet.skeleton, "HandR")
	near(_measure("attack_1"), on_the_bone)


func test_nothing_moves_and_the_present_pose_makes_no_difference():
	var at_rest = _measure("attack_1")
	puppet.player.play("dodge")
	await seconds(0.2)
	var before = [sword.get_volume_transform(), puppet.player.current_animation_position]
	near(_measure("attack_1"), at_rest)
	same([sword.get_volume_transform(), puppet.player.current_animation_position], before)


func test_a_tree_puts_back_what_another_clip_has_moved():
	var at_rest = _measure("attack_1")
	var dodge = puppet.player.get_animation("dodge")
	var track = dodge.add_track(Animation.TYPE_POSITION_3D)
	dodge.track_set_path(track, "Skeleton:Hips")
	dodge.position_track_insert_key(track, 0.0, Vector3(0, 0.92, 0.5))
	puppet.skeleton.set_bone_pose_position(0, Vector3(0, 0.92, 0.5))
	near(_measure("attack_1"), at_rest + 0.5, 0.01)
	puppet.player.deterministic = true
	near(_measure("attack_1"), at_rest)


func test_what_is_never_struck_gives_0_and_a_box_with_no_window_is_always_live():
	same([_measure("idle"), _measure("attack_1", Vector3.FORWARD)], [0.0, 0.0])
	sword.hit_window = &""
	check(_measure("shoot") > 1.7)


func test_bad_input_gets_one_error_and_0():
	var calls = {
		"has no clip `cartwheel`": _measure.bind("cartwheel"),
		"direction must be finite": _measure.bind("attack_1", Vector3.ZERO),
		"target_radius and target_height must be":
		AbilityReach.measure_clip.bind(sword, "attack_1", Vector3.BACK, NAN, 1),
		"needs a CombatHitbox3D": AbilityReach.measure_clip.bind(null, "", Vector3.BACK, 1, 1),
		"it has no animation_mixer":
		AbilityReach.measure_clip.bind(hitbox(), "attack_1", Vector3.BACK, 1, 1),
	}
	for cause in calls:
		expect_error(cause)
		same([calls[cause].call(), calls[cause].call()], [0.0, 0.0])
	sword.hit_window = &"thrust"
	expect_error("measure_clip: no clip of AnimationPlayer has the marker `hitbox:thrust`")
	same(_measure("attack_1"), 0.0)
	sword.hit_window = &"swing"
