@tool
extends RefCounted
## Makes a level's nodes from what the program has compiled.

const Leaf := preload("leaf.gd")
const Level := preload("level.gd")
const Thing := preload("thing.gd")
const BLOCKOUT: Shader = preload("blockout.gdshader")

## The way that each light shines, and how strongly. They cast no shadows, so they reach indoors.
const LIGHTS: Dictionary[Vector3, float] = {
	Vector3(0.5, -0.8, 0.3): 0.55, Vector3(-0.6, -0.3, -0.9): 0.4, Vector3(-0.2, 1.0, 0.2): 0.3
}

var _heading: Dictionary
var _rules: String
var _vertices: PackedByteArray
var _materials: Dictionary[String, Material] = {}
var _level: Level
var _things: int = 0


func _init(bytes: PackedByteArray) -> void:
	var first_end: int = bytes.find(ord("\n"))
	var second_end: int = bytes.find(ord("\n"), first_end + 1)
	# Godot's JSON would turn every whole number into a float.
	_heading = str_to_var(bytes.slice(0, first_end).get_string_from_utf8())
	_rules = bytes.slice(first_end + 1, second_end).get_string_from_utf8()
	_vertices = bytes.slice(second_end + 1)


func report_faults() -> void:
	for fault: Array in _heading.faults:
		match fault[0]:
			"error":
				push_error(fault[1])
			"warning":
				push_warning(fault[1])
			_:
				print(fault[1])


func build(file: String) -> Level:
	_level = Level.new()
	_level.name = _heading.sheet.validate_node_name()
	_level.file = file
	_level.sheet = _heading.sheet
	_level.title = _heading.title
	_level.rules_as_text = _rules
	for about: Dictionary in _heading.floors:
		_add_floor(about)

	var lights: Node3D = _add(_level, Node3D.new(), "Lights")
	for way: Vector3 in LIGHTS:
		var light: DirectionalLight3D = DirectionalLight3D.new()
		light.basis = Basis.looking_at(way)
		light.light_energy = LIGHTS[way]
		light.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
		_add(lights, light, "Light%d" % (lights.get_child_count() + 1))
	return _level


func _add(parent: Node, node: Node3D, node_name: String) -> Node3D:
	node.name = node_name
	parent.add_child(node)
	node.owner = _level
	return node


func _add_floor(about: Dictionary) -> void:
	var node: Node3D = _add(_level, Node3D.new(), about.name)
	node.position.y = about.elevation
	for part: Dictionary in about.shell:
		_add_part(node, StaticBody3D.new(), part.name, part, part.room_type)
	for thing: Dictionary in about.things:
		_add_thing(node, thing)


func _add_thing(parent: Node3D, about: Dictionary) -> void:
	var thing: Thing = Thing.new()
	thing.index = _things
	_things += 1
	thing.address = about.address
	thing.kind = about.kind
	thing.like = about.like
	thing.called = about.called
	thing.place = Vector3i(about.at[0], about.at[1], parent.get_index() + 1)
	thing.entry_as_text = about.entry
	thing.hangs_on_wall = about.hangs
	thing.position = _vector(about.position)
	for mount: Dictionary in about.mounts:
		var turn: Basis = Basis(Vector3.DOWN, mount.facing * PI / 2.0)
		thing.mounts.append(Transform3D(turn, _vector(mount.position)))
		thing.mount_sizes.append(Vector2(mount.size[0], mount.size[1]))
	_add(parent, thing, about.name)

	if about.frame != null:
		_add_part(thing, StaticBody3D.new(), "Frame", about.frame, about.room_type)
	if about.fixture != null:
		_add_part(thing, StaticBody3D.new(), "Fixture", about.fixture, about.room_type)
	if about.leaf != null:
		var leaf: Leaf = Leaf.new()
		leaf.is_lid = about.like == "pit"
		leaf.is_pushed = about.is_pushed
		_add_part(thing, leaf, "Leaf", about.leaf, about.room_type)


## A body with its collision and its mesh.
func _add_part(
	parent: Node3D, body: StaticBody3D, body_name: String, part: Dictionary, room_type: Variant
) -> void:
	_add(parent, body, body_name)
	var faces: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	faces.set_faces(_slice(part.faces).to_vector3_array())
	var collision: CollisionShape3D = CollisionShape3D.new()
	collision.shape = faces
	_add(body, collision, "Collision")
	if part.surface == "step-ramps":
		return

	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _slice(part.positions).to_vector3_array()
	arrays[Mesh.ARRAY_NORMAL] = _slice(part.normals).to_vector3_array()
	arrays[Mesh.ARRAY_TANGENT] = _slice(part.tangents).to_float32_array()
	arrays[Mesh.ARRAY_TEX_UV] = _slice(part.uvs).to_vector2_array()
	arrays[Mesh.ARRAY_INDEX] = _slice(part.indices).to_int32_array()
	var mesh: ArrayMesh = ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, _material(part))
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = mesh
	instance.set_meta(&"surface", part.surface)
	instance.set_meta(&"room_type", "" if room_type == null else room_type)
	_add(body, instance, "Mesh")


func _material(part: Dictionary) -> Material:
	if _materials.has(part.surface):
		return _materials[part.surface]
	var colour: Color = Color(part.colour[0], part.colour[1], part.colour[2]).linear_to_srgb()
	if part.surface == "glass":
		var glass: StandardMaterial3D = StandardMaterial3D.new()
		glass.albedo_color = Color(colour, 0.3)
		glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_materials[part.surface] = glass
	else:
		var tiled: ShaderMaterial = ShaderMaterial.new()
		tiled.shader = BLOCKOUT
		tiled.set_shader_parameter(&"colour", colour)
		tiled.set_shader_parameter(&"square", _heading.square)
		_materials[part.surface] = tiled
	return _materials[part.surface]


func _slice(ends: Array) -> PackedByteArray:
	return _vertices.slice(ends[0], ends[1])


func _vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])
