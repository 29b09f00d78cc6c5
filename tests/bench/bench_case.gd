class_name BenchCase
extends Node3D
## Times the two sides in turns, so that a busy machine slows both alike.

const ROUNDS := 15

var random := RandomNumberGenerator.new()


func _enter_tree():
	random.seed = 5


## Each side does one round's work and returns the microseconds that it took.
func compare(title: String, goal, baseline: Callable, ours: Callable):
	var times = [[], [], []]
	for turn in ROUNDS + 1:
		var pair = [await baseline.call(), await ours.call()]
		if turn > 0:
			times[0].append(pair[0])
			times[1].append(pair[1])
			times[2].append(pair[0] / pair[1])
	report(title, goal, times[0], times[1], times[2])


func report(title, goal, baseline, ours, ratios):
	ratios.sort()
	var spread = [median(ratios), ratios[ratios.size() >> 2], ratios[-1 - (ratios.size() >> 2)]]
	var cells = [title, median(baseline) / 1000.0, median(ours) / 1000.0] + spread + [goal]
	print("| %s | %.3f ms | %.3f ms | %.1f (%.1f to %.1f) | %s |" % cells)


func median(values):
	var sorted = values.duplicate()
	sorted.sort()
	return sorted[sorted.size() >> 1]


## The microseconds that one call of `work` takes.
func time_calls(repeats: int, work: Callable) -> float:
	var start = Time.get_ticks_usec()
	for repeat in repeats:
		work.call()
	return float(Time.get_ticks_usec() - start) / repeats


## The microseconds that the median engine frame takes, with its physics tick.
func time_ticks(count: int) -> float:
	for settle in 4:
		await get_tree().physics_frame
	var times = []
	for tick in count:
		var start = Time.get_ticks_usec()
		await get_tree().physics_frame
		times.append(Time.get_ticks_usec() - start)
	return median(times)


func require(condition, what):
	if not condition:
		push_error("The benchmark is unsound: " + what)
