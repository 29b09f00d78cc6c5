extends ConeSuite
## Runs: 10 30 60 144


func test_damaging_frame_at_the_very_end_is_never_lost():
	fighter(SABER, {})
	targeter.weapon_overrides = {damaging_frac = [1.0, 1.0, 1.0]}
	var wolf = enemy(1)
	for duration in [0.25, 1.1]:
		wolf.hurtbox.hits.clear()
		for attack in 100:
			swing.start(1, duration, {})
			await swing.finished
		same(hit_counts([wolf]), [100])
