class_name CrawlspacePacks
extends Node3D
## The monsters of a level's packs. Make it a child of the level.
##
## After each move, those on the party's floor step straight at it, as they do in the editor's
## chase. They do no harm, and they go when their pack is fought.

## A monster has come to within one step of the party.
signal caught(monster: String, pack: Thing)

const Level := preload("level.gd")
const Look := preload("look.gd")
const Thing := preload("thing.gd")

const SECONDS_A_STEP: float = 0.3
const COLOUR: Color = Color(0.8, 0.18, 0.15)
## How far from the middle of their square its members stand, as a share of its side.
const SPREAD: float = 0.22

var _level: Level
var _monsters: Array[Monster] = []


class Monster:
	var name: String
	var pack: Thing
	var place: Vector3i
	var offset: Vector3
	var node: Node3D
	var has_caught: bool = false

	func is_fought() -> bool:
		return not is_instance_valid(pack) or pack.has_fired


func _ready() -> void:
	_level = get_parent() as Level
	if _level == null:
		push_error("A CrawlspacePacks must be a child of a level.")
		return
	var look: Look = Look.or_the_projects(_level.look)
	for pack: Thing in _level.things():
		var members: Array = pack.entry.members if pack.like == "pack" else []
		for number: int in members.size():
			if _level.rules.bodies.has(members[number]):
				_add_monster(look, pack, number)
	_level.time_passed.connect(_charge)
	_level.changed.connect(_hide_the_fought)
	_hide_the_fought()


## Where each monster is that has not been fought, in the order of the sheet.
func places() -> Array[Vector3i]:
	var found: Array[Vector3i] = []
	for monster: Monster in _monsters:
		if not monster.is_fought():
			found.append(monster.place)
	return found


func _add_monster(look: Look, pack: Thing, number: int) -> void:
	var members: Array = pack.entry.members
	var monster: Monster = Monster.new()
	monster.name = members[number]
	monster.pack = pack
	monster.place = pack.place
	if members.size() > 1:
		var way: Vector3 = Vector3.RIGHT.rotated(Vector3.UP, TAU * (number + 0.25) / members.size())
		monster.offset = way * SPREAD * _level.rules.square
	if look.monsters.get(monster.name) != null:
		monster.node = look.monsters[monster.name].instantiate()
		Look.hand_over({"monster": monster.name, "thing": pack}, pack.place.z, monster.node)
	else:
		monster.node = _plain_shape(monster.name)
	monster.node.position = _level.ground_at(pack.place) + monster.offset
	add_child(monster.node)
	_monsters.append(monster)


func _plain_shape(monster: String) -> Node3D:
	var size: Dictionary = _level.rules.bodies[monster]
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = COLOUR
	var capsule: CapsuleMesh = CapsuleMesh.new()
	capsule.radius = minf(size.width, size.height) / 2.0
	capsule.height = size.height
	capsule.radial_segments = 16
	capsule.material = material
	var body: MeshInstance3D = MeshInstance3D.new()
	body.mesh = capsule
	body.position.y = size.height / 2.0 + (0.7 if size.flies else 0.0)
	var label: Label3D = Label3D.new()
	label.text = monster
	label.pixel_size = 0.009
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.position.y = size.height / 2.0 + 0.25
	body.add_child(label)
	var node: Node3D = Node3D.new()
	node.add_child(body)
	return node


func _charge() -> void:
	var party: Vector3i = _level.party_place()
	for monster: Monster in _monsters:
		if monster.is_fought() or monster.place.z != party.z:
			continue
		var path: Array = _level.walk(monster.name, monster.place, party).path
		if path.size() > 1 and path[1] != party:
			monster.place = path[1]
			var point: Vector3 = _level.ground_at(monster.place) + monster.offset
			create_tween().tween_property(monster.node, ^"position", point, SECONDS_A_STEP)
		var had_caught: bool = monster.has_caught
		monster.has_caught = (
			monster.place == party or _level.may_step(monster.name, monster.place, party)
		)
		if monster.has_caught and not had_caught:
			caught.emit(monster.name, monster.pack)


func _hide_the_fought() -> void:
	var party: Vector3i = _level.party_place()
	for monster: Monster in _monsters:
		# One that the party has walked into would fill the view.
		monster.node.visible = not monster.is_fought() and monster.place != party
