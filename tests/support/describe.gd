extends SceneTree
## Prints all that the scenes named after `--` store, so that two imports can be compared.


func _initialize():
	for path in OS.get_cmdline_user_args():
		var scene = load(path).instantiate()
		print("Stored ", stored(scene))
		scene.free()
	quit()


## A node or a resource, and all below it, as plain values.
static func stored(value, top = value):
	if value is Array:
		return value.map(func(item): return stored(item, top))
	if value is Dictionary:
		return stored([value.keys(), value.values()], top)
	if not value is Object:
		return value
	var values = {"class": value.get_class()}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name != "script":
			var held = value.get(property.name)
			values[property.name] = top.get_path_to(held) if held is Node else stored(held, top)
	for child in value.get_children() if value is Node else []:
		values["/%s" % child.name] = stored(child, top)
	return values


## Each value of `before` that `after` lacks or has otherwise.
static func changes(before, after, path = ""):
	if not (before is Dictionary and after is Dictionary):
		var is_same_value = typeof(before) == typeof(after) and before == after
		return [] if is_same_value else ["%s was %s, is %s" % [path, before, after]]
	var found = []
	for key in before:
		found += changes(before[key], after.get(key), "%s %s" % [path, key])
	return found
