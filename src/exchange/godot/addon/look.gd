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
static func hand_over(values: Dictionary, node: Node) -> void:
	for property: Dictionary in node.get_property_list():
		var value: Variant = values.get(property.name)
		if value == null or not property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			continue
		var old: Variant = node.get(property.name)
		if old is Array and value is Array:
			# An Array[String] takes nothing but another of its own type.
			value = Array(value, old.get_typed_builtin(), &"", null)
		node.set(property.name, value)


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
