extends CombatManagerBase
## The game's own autoload: its damage rules, on top of Hitcone's table.


func _init():
	var saber = get_weapon_type_config(0)
	saber["original_timing_steps"] = [{"chain_open_frac": 0.5}]
	set_weapon_config(0, saber)


func calculate_attack_damage(combo_step = 1):
	var row = WEAPON_TYPE_CONFIGS[0]
	return {"damage": int(10 * row.damage_mult[combo_step - 1]), "knockback": row.knockback[0]}
