@tool
class_name CrawlspaceLook
extends Resource
## Your own scenes and materials for the levels. It is a file of its own, so importing a sheet again
## loses none of it.

const RoomLook := preload("room_look.gd")

const PROJECTS_FILE: String = "res://crawlspace_look.tres"

## A scene for each kind of thing, such as "door" or "torch". A secret door goes by "secret door".
@export var scenes: Dictionary[String, PackedScene] = {}
## A scene for each monster, by its name in the rules.
@export var monsters: Dictionary[String, PackedScene] = {}
## The materials for each type of room, such as "crypt".
@export var rooms: Dictionary[String, RoomLook] = {}
## The materials for wherever no room gives one.
@export var elsewhere: RoomLook


static func or_the_projects(look: Resource) -> Resource:
	if look != null:
		return look
	return load(PROJECTS_FILE) if ResourceLoader.exists(PROJECTS_FILE) else new()


## Sets each variable of a node's script that has the name of one of the values.
static func hand_over(values: Dictionary, floor_number: int, node: Node) -> void:
	for property: Dictionary in node.get_property_list():
		var value: Variant = values.get(property.name)
		if value == null or not property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			continue
		var old: Variant = node.get(property.name)
		if old is Array and value is Array:
			var items: Array = []
			for item: Variant in value:
				items.append(_as_type(item, old.get_typed_builtin(), floor_number))
			# An Array[String] takes nothing but another of its own type.
			value = Array(items, old.get_typed_builtin(), &"", null)
		node.set(property.name, _as_type(value, property.type, floor_number))


## The plan has a square as [x, y], and a place as [x, y, floor].
static func _as_type(value: Variant, type: int, floor_number: int) -> Variant:
	if value is not Array or value.size() not in [2, 3]:
		return value
	match type:
		TYPE_VECTOR2I, TYPE_VECTOR2:
			return Vector2i(value[0], value[1])
		TYPE_VECTOR3I, TYPE_VECTOR3:
			return Vector3i(value[0], value[1], value[2] if value.size() == 3 else floor_number)
	return value


## A kind of your own that has no scene takes the scene of the kind that it is like.
func scene_for(kind: String, like: String, is_secret: bool) -> PackedScene:
	var prefix: String = "secret " if is_secret else ""
	return scenes.get(prefix + kind, scenes.get(prefix + like))


## Gives each mesh of a level the material of its room, unless the user has given it one.
func paint(level: Node) -> void:
	for mesh: MeshInstance3D in level.find_children("Mesh", "MeshInstance3D"):
		var painted: Material = mesh.get_meta(&"painted") if mesh.has_meta(&"painted") else null
		if not mesh.has_meta(&"surface") or mesh.material_override != painted:
			continue
		var material: Material = null
		for room: RoomLook in [rooms.get(mesh.get_meta(&"room_type")), elsewhere]:
			if room != null and material == null:
				material = room.material_for(mesh.get_meta(&"surface"))
		mesh.material_override = material
		# A scene that inherits the level saves the override, and must not take it for the user's.
		mesh.set_meta(&"painted", material)
