## The cone's rules in typed GDScript, as a baseline: one pass, no calls, trigonometry hoisted.

static func scan(enemies: Array, origin: Vector3, yaw: float, config: Dictionary) -> Array:
	var pull_back: float = config.hit_v_dist
	var length: float = config.hit_h_dist + pull_back
	var facing := Vector2(sin(yaw), cos(yaw))
	var apex := Vector2(origin.x, origin.z) - facing * pull_back
	var least_cosine := cos(deg_to_rad(config.hit_h_angle_deg))
	var steepest := tan(deg_to_rad(config.hit_v_angle_deg)) if config.hit_v_angle_deg < 90 else INF
	var found: Array[Array] = []
	for entry: Variant in enemies:
		if not is_instance_valid(entry):
			continue
		var enemy := entry as Node3D
		if enemy == null or not enemy.get(&"is_alive"):
			continue
		if enemy.has_method(&"hurtbox_in_cone"):
			var answer: Dictionary = enemy.call(&"hurtbox_in_cone", origin, yaw, config)
			if not answer.is_empty():
				found.append([answer.dist, enemy])
			continue
		var radius := 0.5
		var height := 1.5
		var data: Object = enemy.get(&"enemy_data")
		if data:
			radius = data.get(&"collision_radius")
			height = data.get(&"collision_height")
		var raised: Variant = enemy.get(&"target_radius")
		if raised != null:
			radius = maxf(radius, raised)
		raised = enemy.get(&"target_height")
		if raised != null:
			height = maxf(height, raised)
		var foot := enemy.global_position
		var offset := Vector2(foot.x, foot.z) - apex
		var distance := offset.length()
		if distance > length + radius:
			continue
		if distance > 0.0001:
			if offset.dot(facing) < least_cosine * distance:
				continue
			if absf(foot.y + height * 0.5 - origin.y) > steepest * distance:
				continue
		found.append([distance, enemy])
	found.sort_custom(func(a: Array, b: Array) -> bool: return a[0] < b[0])
	return found.map(func(pair: Array) -> Node3D: return pair[1])
