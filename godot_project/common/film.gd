class_name Film
extends Node
## Writes frames of the screen to a file as bare RGB, for `cargo xtask film`.

const SIZE := Vector2i(576, 324)
## Of the 60 frames in a second, one in this many is kept.
const STRIDE := 3


func roll(path: String, seconds: float) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	for frame: int in ceili(seconds * 60.0 / STRIDE):
		for skipped: int in STRIDE:
			await get_tree().process_frame
		RenderingServer.force_draw()
		var image := get_viewport().get_texture().get_image()
		image.convert(Image.FORMAT_RGB8)
		image.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_BILINEAR)
		file.store_buffer(image.get_data())
	file.close()
	print("Film over")
