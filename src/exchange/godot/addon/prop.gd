@tool
extends Node3D
## The plain shape of a thing that has no scene of the user's. It has no collision.

const KINDS: PackedStringArray = [
	"switch", "socket", "plate", "weight", "key", "chest", "teleporter", "exit", "rest", "thing"
]
const SECONDS: float = 0.2
const STONE: Color = Color(0.42, 0.41, 0.4)
const WOOD: Color = Color(0.5, 0.31, 0.15)
const GOLD: Color = Color(1.0, 0.8, 0.25)
const VIOLET: Color = Color(0.68, 0.45, 1.0)
const TEAL: Color = Color(0.2, 0.85, 0.8)
const GREEN: Color = Color(0.35, 0.95, 0.4)
const FLAME: Color = Color(1.0, 0.5, 0.15)

var _thing: Node3D
## The part that moves, shows or hides as the thing's state changes.
var _moving: Node3D
var _weight_on_plate: Node3D


static func has_shape(kind: String) -> bool:
	return kind in KINDS


func _ready() -> void:
	_thing = get_parent()
	transform = _thing.mounts[0]
	_moving = Node3D.new()
	add_child(_moving)
	var room: Vector2 = _thing.mount_sizes[0]
	# A body in the middle of the square would stand inside these.
	if _thing.like in ["switch", "socket", "chest", "rest", "thing"] and not _thing.hangs_on_wall:
		translate_object_local(Vector3(0.27, 0.0, -0.36) * room.x)
	_build(room)
	_show(0.0)
	_thing.changed.connect(_show.bind(SECONDS))
	_thing.acted.connect(_flick)


func _build(room: Vector2) -> void:
	var level: float = minf(1.3 if _thing.hangs_on_wall else 1.0, room.y / 2.0)
	if _thing.like in ["switch", "socket", "thing"] and not _thing.hangs_on_wall:
		_box(self, Vector3(0.2, level, 0.2), Vector3(0.0, level / 2.0, -0.1), STONE)
	match _thing.like:
		"switch":
			_box(self, Vector3(0.3, 0.5, 0.08), Vector3(0.0, level, 0.02), WOOD)
			_moving.position.y = level
			_box(_moving, Vector3(0.05, 0.05, 0.4), Vector3(0.0, 0.0, 0.2), STONE)
			_box(_moving, Vector3.ONE * 0.13, Vector3(0.0, 0.0, 0.42), VIOLET, true)
		"socket":
			_box(self, Vector3(0.5, 0.6, 0.05), Vector3(0.0, level, 0.02), VIOLET.darkened(0.7))
			_box(self, Vector3(0.56, 0.06, 0.3), Vector3(0.0, level - 0.3, 0.15), VIOLET)
			_box(_moving, Vector3.ONE * 0.2, Vector3(0.0, level - 0.17, 0.16), GOLD, true)
		"plate":
			_box(_moving, Vector3(room.x * 0.55, 0.14, room.x * 0.55), Vector3.ZERO, VIOLET)
			_weight_on_plate = _box(self, Vector3.ONE * 0.5, Vector3(0.0, 0.25, 0.0), WOOD)
		"weight":
			_box(_moving, Vector3.ONE * 0.5, Vector3(0.0, 0.25, 0.0), WOOD)
		"key":
			_moving.position.y = level * 0.7
			_moving.rotation.y = PI / 4.0
			_box(_moving, Vector3(0.2, 0.2, 0.05), Vector3(0.0, 0.2, 0.0), GOLD, true)
			_box(_moving, Vector3(0.05, 0.4, 0.05), Vector3(0.0, -0.1, 0.0), GOLD, true)
			_box(_moving, Vector3(0.12, 0.05, 0.05), Vector3(0.08, -0.22, 0.0), GOLD, true)
		"chest":
			_box(self, Vector3(0.9, 0.45, 0.55), Vector3(0.0, 0.225, 0.0), WOOD)
			_moving.position = Vector3(0.0, 0.45, -0.275)
			_box(_moving, Vector3(0.94, 0.12, 0.59), Vector3(0.0, 0.06, 0.275), GOLD.darkened(0.3))
		"teleporter", "exit":
			var colour: Color = GREEN if _thing.like == "exit" else TEAL
			var width: float = room.x * 0.5
			var height: float = minf(room.y, 2.6)
			_box(self, Vector3(width * 1.2, 0.1, width * 1.2), Vector3.ZERO, colour.darkened(0.5))
			var beam: Vector3 = Vector3(width, height, width)
			_box(_moving, beam, Vector3.UP * height / 2.0, Color(colour, 0.25), true)
		"rest":
			_box(self, Vector3(0.7, 0.12, 0.7), Vector3(0.0, 0.06, 0.0), WOOD)
			_box(self, Vector3(0.25, 0.4, 0.25), Vector3(0.0, 0.3, 0.0), FLAME, true)
		"thing":
			_box(self, Vector3.ONE * 0.25, Vector3(0.0, level, 0.02), FLAME, true)
			var label: Label3D = Label3D.new()
			label.text = _thing.kind
			label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
			label.position = Vector3(0.0, level + 0.3, 0.3)
			add_child(label)


func _box(parent: Node3D, size: Vector3, at: Vector3, colour: Color, glows: bool = false) -> Node3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = colour
	material.emission_enabled = glows
	material.emission = colour.darkened(0.4)
	if colour.a < 1.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var mesh: BoxMesh = BoxMesh.new()
	mesh.size = size
	mesh.material = material
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = mesh
	instance.position = at
	parent.add_child(instance)
	return instance


func _show(seconds: float) -> void:
	match _thing.like:
		"switch":
			_move(^"rotation:x", 0.7 if _is_pulled() else -0.7, seconds)
		"plate":
			_move(^"position:y", -0.055 if _thing.is_on else 0.0, seconds)
			_weight_on_plate.visible = _thing.number > 0
		"chest":
			_move(^"rotation:x", -1.4 if _thing.has_fired else 0.0, seconds)
		"socket":
			_moving.visible = _thing.is_on
		"weight":
			_moving.visible = _thing.number > 0
		"key":
			_moving.visible = not _thing.has_fired
		"teleporter":
			_moving.visible = _thing.is_open


func _is_pulled() -> bool:
	if _thing.entry.two_positions:
		return _thing.is_on
	return _thing.has_fired and not _thing.entry.repeats


## A button that can be pulled again springs back.
func _flick() -> void:
	if _thing.like == "switch" and not _is_pulled() and is_inside_tree():
		var tween: Tween = create_tween()
		tween.tween_property(_moving, ^"rotation:x", 0.7, SECONDS)
		tween.tween_property(_moving, ^"rotation:x", -0.7, 2.0 * SECONDS)


func _move(property: NodePath, value: float, seconds: float) -> void:
	if seconds > 0.0 and is_inside_tree():
		create_tween().tween_property(_moving, property, value, seconds)
	else:
		_moving.set_indexed(property, value)
