# Lists the nodes of each imported blockout that it is given.
extends SceneTree

# What the importer calls the body that it puts under a mesh.
const ADDED_BODY: String = "StaticBody3D"


func _initialize() -> void:
	var seen: Dictionary = {}
	for path: String in OS.get_cmdline_user_args():
		var packed: PackedScene = load(path)
		var scene: Node = packed.instantiate()
		seen[path] = nodes_under(scene, "", Transform3D.IDENTITY)
		scene.free()
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(seen))


func nodes_under(parent: Node, parent_path: String, placing: Transform3D) -> Array[Dictionary]:
	var nodes: Array[Dictionary] = []
	for node: Node3D in parent.get_children():
		if node is CollisionShape3D or node.name == ADDED_BODY:
			continue
		var path: String = "%s/%s" % [parent_path, node.name]
		var placed: Transform3D = placing * node.transform
		var entry: Dictionary = {
			"path": path,
			"type": node.get_class(),
			"position": [placed.origin.x, placed.origin.y, placed.origin.z],
			"has_body": is_body(node) or is_body(node.get_node_or_null(ADDED_BODY)),
		}
		nodes.append(entry)
		nodes.append_array(nodes_under(node, path, placed))
	return nodes


func is_body(node: Node) -> bool:
	if node is StaticBody3D:
		for child: Node in node.get_children():
			if child is CollisionShape3D:
				return (child as CollisionShape3D).shape != null
	return false
