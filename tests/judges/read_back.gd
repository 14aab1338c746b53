# Loads the exported constants, and the plan through the manual's own script, and prints what Godot made of them.
extends SceneTree


func _init() -> void:
	var plan: Reference = load("res://plan.gd").new("res://plan.json")
	var squares: Array = []
	var edges: Array = []
	var falls: Array = []
	for number in range(1, plan.data.floors.size() + 1):
		var size: Array = plan.floor_numbered(number).size
		for y in int(size[1]):
			for x in int(size[0]):
				var rule: String = plan.door_rule(number, x, y).get("largest", "")
				squares.append([plan.is_open(number, x, y), plan.ground(number, x, y).y, rule])
				falls.append([plan.is_chasm(number, x, y), plan.floor_after_fall(number, x, y)])
				for side in ["north", "east", "south", "west"]:
					var things: Array = plan.in_edge(number, x, y, side).get("things", [])
					edges.append([plan.has_thin_wall(number, x, y, side), things])
	var constants: Dictionary = load("res://constants.gd").get_script_constant_map()
	var seen: Dictionary = {"name": plan.data.name, "squares": squares, "edges": edges, "falls": falls, "constants": constants}
	# Godot's JSON leaves some control characters bare, and its console mangles what is not ASCII.
	print("SEEN ", Marshalls.utf8_to_base64(JSON.print(seen)))
	quit()
