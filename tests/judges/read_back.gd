# Loads each exported script that it is given, and each plan through the manual's own script.
extends SceneTree

const Plan := preload("res://plan.gd")
const SIDES: Array[String] = ["north", "east", "south", "west"]


func _initialize() -> void:
	var seen: Dictionary = {}
	for path: String in OS.get_cmdline_user_args():
		if path.ends_with(".gd"):
			var script: GDScript = load(path)
			seen[path] = script.get_script_constant_map()
		else:
			seen[path] = read_plan(Plan.new(path))
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))


func read_plan(plan: Plan) -> Dictionary:
	var seen: Dictionary = {
		"data": plan.data, "squares": [], "edges": [], "falls": [], "things": [], "found": []
	}
	for level: Dictionary in plan.data.floors:
		var number: int = level.number
		for y: int in level.size[1]:
			for x: int in level.size[0]:
				read_square(plan, number, x, y, seen)
		for thing: Dictionary in level.things:
			var x: int = thing.at[0]
			var y: int = thing.at[1]
			var by_square: Dictionary = {[x, y]: true}
			seen.things.append([thing.at == [x, y], by_square.has(thing.at), "%s,%s" % thing.at])
	for number: int in range(1, 10):
		if not plan.floor_numbered(number).is_empty():
			seen.found.append(plan.floor_numbered(number).number)
	return seen


func read_square(plan: Plan, number: int, x: int, y: int, seen: Dictionary) -> void:
	var rule: String = plan.door_rule(number, x, y).get("largest", "")
	var ground: Vector3 = plan.ground(number, x, y)
	seen.squares.append([plan.is_open(number, x, y), [ground.x, ground.y, ground.z], rule])
	seen.falls.append([plan.is_chasm(number, x, y), plan.floor_after_fall(number, x, y)])
	for side: String in SIDES:
		var things: Array = plan.in_edge(number, x, y, side).get("things", [])
		seen.edges.append([plan.has_thin_wall(number, x, y, side), things])
