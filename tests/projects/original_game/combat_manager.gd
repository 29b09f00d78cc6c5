extends CombatManagerBase
## The game's own autoload: its damage rules and its timings, on top of Hitcone's table.

const TYPES_WITHOUT_A_ROW = [7, 8]
const HIT_FRACS = {0: [[0.2], [0.25], [0.3]], 2: [[0.16, 0.33], [0.2, 0.4], [0.2, 0.4, 0.6]]}


func _init():
	for type in TYPES_WITHOUT_A_ROW:
		set_weapon_config(type, get_weapon_type_config(0))
	for type in HIT_FRACS:
		var row = get_weapon_type_config(type)
		row["original_timing_steps"] = HIT_FRACS[type].map(func(list): return {"hit_fracs": list})
		row["damaging_frac"] = HIT_FRACS[type]
		set_weapon_config(type, row)


func calculate_attack_damage(type, combo_step = 1):
	var row = WEAPON_TYPE_CONFIGS[type]
	return {
		"damage": int(10 * row.damage_mult[combo_step - 1]),
		"hits": row.hits_per_step[combo_step - 1],
		"knockback": row.knockback[combo_step - 1],
	}
