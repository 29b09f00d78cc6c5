class_name PlateMenu
extends Control
## A list on the navy plate, for keyboard, pad and mouse. It is open while it is visible.

signal chosen(index: int)

const ROW_HEIGHT := 22.0
const PADDING := 8.0

var rows: PackedStringArray
var equipped := -1
var cursor := 0
var _shown_rows: int


func _init(titles: PackedStringArray, shown_rows: int, width: float) -> void:
	rows = titles
	_shown_rows = shown_rows
	custom_minimum_size = Vector2(width, shown_rows * ROW_HEIGHT + 2.0 * PADDING)


func _unhandled_input(event: InputEvent) -> void:
	if not visible:
		return
	if event.is_action_pressed("ui_down", true) or event.is_action_pressed("ui_up", true):
		cursor = posmod(cursor + (1 if event.is_action("ui_down") else -1), rows.size())
		queue_redraw()
		accept_event()
	elif event.is_action_pressed("ui_accept"):
		accept_event()
		chosen.emit(cursor)


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var row := clampi(int((click.position.y - PADDING) / ROW_HEIGHT), 0, _shown_rows - 1)
		cursor = _first_row() + row
		chosen.emit(cursor)


func _draw() -> void:
	PszPanel.draw_plate(self, size, true)
	for row: int in _shown_rows:
		var index := _first_row() + row
		var top := PADDING + row * ROW_HEIGHT
		if index == cursor:
			draw_rect(Rect2(8, top, size.x - 30, ROW_HEIGHT), Color(0.33, 0.47, 0.72, 0.7))
		var color := Color(0.45, 0.9, 0.5) if index == equipped else PszPanel.TEXT_LIGHT
		var at := Vector2(16, top + 16)
		draw_string(
			get_theme_default_font(), at, rows[index], HORIZONTAL_ALIGNMENT_LEFT, -1, 14, color
		)


func _first_row() -> int:
	return clampi(cursor - (_shown_rows >> 1), 0, rows.size() - _shown_rows)
