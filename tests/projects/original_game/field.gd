extends Node3D


func _ready():
	var hud = preload("res://field_hud.gd").new()
	add_child(hud)
	add_child(Hitbox.new())
	var wolf = ScriptedEnemy.new()
	wolf.hurtbox = Hurtbox.new()
	wolf.hurtbox.hit_received.connect(func(damage): wolf.current_hp -= damage)
	wolf.add_child(wolf.hurtbox)
	wolf.position.z = 2
	add_child(wolf)

	var config = CombatManager.get_weapon_type_config(0)
	assert(config.original_timing_steps[0].chain_open_frac == 0.5)
	assert(CombatManager.WEAPON_TYPE_CONFIGS.size() == 14)
	var enemies = get_tree().get_nodes_in_group("enemies")
	assert(ConeTargeting.scan_enemies(enemies, Vector3.UP, 0.0, config) == [wolf])

	hud.panel.update_info({"kind": "enemy", "name": "Wolf", "hp": 20, "max_hp": 30})
	assert(hud.panel.is_showing())
	hud.hide_for_menu()
	assert(not hud.panel.is_showing())
	hud.panel.update_info({})
	hud.restore_after_menu()
	assert(hud.panel.visible and not hud.panel.is_showing())

	var player = Node3D.new()
	var swing = ConeSwing.new()
	player.add_child(ConeTargeter3D.new())
	player.get_child(0).add_child(swing)
	add_child(player)
	swing.start(3, 0.5, CombatManager.calculate_attack_damage(3))
	await swing.finished
	assert(wolf.current_hp == 7)
	print("The game runs")
	get_tree().quit()
