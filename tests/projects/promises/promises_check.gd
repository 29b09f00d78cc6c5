extends Suite
## The public API, and files that users have stored. Lines and fixtures are added, never changed.

const WEAPON = {
	"hit_h_dist": 3.5,
	"hit_v_dist": 0.75,
	"hit_h_angle_deg": 50.0,
	"hit_v_angle_deg": 45.0,
	"combo_steps": 2,
	"damaging_frac": [0.25, 0.5],
	"damage_end_frac": [0.5, 0.75],
	"hits_per_step": [1, 2],
	"damage_mult": [1.0, 1.5],
	"knockback": [3.0, 6.0],
	"max_targets": 2,
	"max_targets_per_step": [1, 4],
	"speed_mult": 1.25,
	"combo_window": 0.5,
	"turn_limit_deg": [90],
	"hitbox_size": Vector3(1.5, 1, 2),
	"hitbox_offset": 1.5,
	"ranged": true,
	"bounce_targets": 3,
	"bounce_radius": 4.5,
	"rarity": 3,
	"sound": "whoosh",
	"tints": [0.5, 1.0],
}


func test_no_promised_member_is_gone_or_changed():
	var present = Api.listing()
	same(_promised().filter(func(line): return line not in present), [])


func test_every_member_is_in_the_listing():
	var promised = _promised()
	var unlisted = Api.listing().filter(func(line): return line not in promised)
	check(unlisted.is_empty(), "add the lines above to api.txt, if they are to be kept for good")
	printerr("\n".join(unlisted))


func test_the_version_1_weapon_file_opens_whole():
	var manager = add(CombatManagerBase.new())
	same(manager.load_weapons("res://1/weapons.ron"), OK)
	same(manager.get_weapon_name(7), "Épée")
	for key in WEAPON:
		same(manager.get_weapon_type_config(7).get(key), WEAPON[key], key)


func test_the_version_1_scene_opens_whole():
	var packed = load("res://1/every_class.tscn")
	var scene = add(packed.instantiate())
	var state = packed.get_state()
	for index in state.get_node_count():
		var node = scene.get_node(state.get_node_path(index))
		same(node.get_class(), String(state.get_node_type(index)))
		for slot in (
			state.get_node_property_count(index) if node.get_class() in Api.classes() else 0
		):
			var stored = state.get_node_property_value(index, slot)
			var key = state.get_node_property_name(index, slot)
			same(node.get(key), node.get_node(stored) if stored is NodePath else stored, key)
	var skill = scene.get_meta("skill")
	same([skill.max_range, skill.min_range, skill.target_type, skill.area], [5, 2, 3, 1])
	same([skill.area_size, skill.ignore_cover, skill.cost, skill.cooldown], [2, true, 3, 2])
	same(skill.effects, [4, "burn"])
	var profile = scene.get_meta("profile")
	same([profile.speed, profile.lifetime, profile.spawn_target], [12.0, 0.5, 3])
	check(profile.scene is PackedScene)


func test_the_version_1_model_imports_whole():
	var model = add(load("res://1/fighter.glb").instantiate())
	var sword = CombatRig.find_hitbox(model, "sword.001")
	same([sword.bone, sword.hit_window], ["arm", &"swing"])
	near(Vector2(sword.shape.radius, sword.shape.height), Vector2(0.04, 1.0))
	near(CombatRig.find_hurtbox(model, "chest").shape.size, Vector3(0.5, 0.8, 0.3))
	near(CombatRig.find_hurtbox(model, "head").shape.radius, 0.15)
	same(CombatRig.find_hurtbox(model, "elbow").shape.points.size(), 6)
	var clip = model.get_node("AnimationPlayer").get_animation("double")
	near(clip.get_marker_time("hitbox:swing:2:end"), 22 / 30.0)


func _promised():
	return Array(FileAccess.get_file_as_string("res://api.txt").split("\n", false))
