# Lists the nodes of the two imported blockouts, and where the manual's script puts each thing that is on an open square.
extends SceneTree


func nodes_under(parent: Node, origin: Vector3) -> Array:
	var nodes: Array = []
	for node in parent.get_children():
		if node is StaticBody:
			continue
		var at: Vector3 = origin + node.translation
		var has_body: bool = node.has_node("static_collision/shape0")
		nodes.append({"name": node.name, "type": node.get_class(), "origin": [at.x, at.y, at.z], "has_body": has_body})
		nodes += nodes_under(node, at)
	return nodes


func _init() -> void:
	var plan: Reference = load("res://plan.gd").new("res://plan.json")
	var seen: Dictionary = {"things": []}
	for storey in plan.data.floors:
		for thing in storey.things:
			if plan.is_open(int(storey.number), int(thing.at[0]), int(thing.at[1])):
				var at: Vector3 = plan.ground(int(storey.number), int(thing.at[0]), int(thing.at[1]))
				seen.things.append([at.x, at.y + storey.elevation, at.z])
	for name in ["blockout", "solid"]:
		var scene: Node = load("res://%s.glb" % name).instance()
		seen[name] = nodes_under(scene, Vector3.ZERO)
		scene.free()
	print("SEEN ", Marshalls.utf8_to_base64(JSON.print(seen)))
	quit()
