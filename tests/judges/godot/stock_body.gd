extends "judge.gd"
## Walks a CharacterBody3D with Godot's own settings through a plain glTF blockout, from point to
## point, and says where it ends.

const SPEED: float = 5.0
const TICKS_A_LEG: int = 240


func _answer(question: Dictionary) -> Variant:
	var blockout: Node3D = load("res://%s.glb" % question.sheet).instantiate()
	for lid: String in question.lids:
		blockout.find_child(lid).scale = Vector3.ONE * question.lids[lid]
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = capsule
	shape.position.y = 0.9
	var body: CharacterBody3D = CharacterBody3D.new()
	body.add_child(shape)
	body.position = Vector3(question.points[0][0], 0.05, question.points[0][1])
	blockout.add_child(body)
	root.add_child(blockout)
	for point: Array in question.points:
		for _tick: int in TICKS_A_LEG:
			await physics_frame
			var rest: Vector2 = Vector2(point[0] - body.position.x, point[1] - body.position.z)
			var onward: Vector2 = (rest * Engine.physics_ticks_per_second).limit_length(SPEED)
			body.velocity = Vector3(onward.x, minf(body.velocity.y, 0.0) - 0.2, onward.y)
			body.move_and_slide()
	var end: Vector3 = body.position.snappedf(0.1)
	blockout.free()
	return "%.1f %.1f %.1f" % [end.x, end.y + 0.0, end.z]
