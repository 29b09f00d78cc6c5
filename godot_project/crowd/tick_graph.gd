class_name TickGraph
extends Control
## The length of the last few seconds' physics ticks, each a bar in its detector's colour.

const BARS := 240
const PLOT := Rect2(52, 34, 360, 100)

var color := Color.WHITE
var _bars: Array[Array] = []
var _started := 0


func _init() -> void:
	custom_minimum_size = PLOT.end + Vector2(22, 16)


func _ready() -> void:
	get_tree().physics_frame.connect(_on_tick_start)
	get_tree().process_frame.connect(_on_tick_end)


func _draw() -> void:
	PszPanel.draw_plate(self, size, true)
	var top := 1.0
	for bar: Array in _bars:
		top = maxf(top, ceilf(bar[0]))
	top = minf(top, ceilf(maxf(_quantile(_bars, 0.9) * 1.4, 1.0)))
	for line: int in 3:
		var height := PLOT.end.y - PLOT.size.y * line / 2.0
		draw_line(
			Vector2(PLOT.position.x, height), Vector2(PLOT.end.x, height), Color(1, 1, 1, 0.3)
		)
		_write(Vector2(14, height + 4), "%.1f" % (top * line / 2.0), 12)
	for place: int in _bars.size():
		var bar := Vector2(PLOT.size.x / BARS, -minf(_bars[place][0] / top, 1.0) * PLOT.size.y)
		var foot := Vector2(PLOT.position.x + place * bar.x, PLOT.end.y)
		draw_rect(Rect2(foot, bar).abs(), _bars[place][1])
	_write(Vector2(PLOT.position.x, 23), "Whole physics tick: %.1f ms" % recent_milliseconds(), 15)


func recent_milliseconds() -> float:
	return _quantile(_bars.slice(-30), 0.5)


func _quantile(bars: Array[Array], share: float) -> float:
	var lengths := bars.map(func(bar: Array) -> float: return bar[0])
	lengths.sort()
	return lengths[floori(lengths.size() * share)] if lengths else 0.0


func _write(at: Vector2, text: String, font_size: int) -> void:
	var font := get_theme_default_font()
	draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, PszPanel.TEXT_LIGHT)


func _on_tick_start() -> void:
	_on_tick_end()
	_started = Time.get_ticks_usec()


func _on_tick_end() -> void:
	if _started > 0:
		_bars.append([(Time.get_ticks_usec() - _started) / 1000.0, color])
		_bars = _bars.slice(-BARS)
		_started = 0
		queue_redraw()
