@tool
class_name CrawlspaceThing
extends Node3D
## One thing of a sheet. It stands on the ground in the middle of its square.

## It should now look open.
signal opened
## It should now look shut.
signal shut
## It is a trigger, and has acted. The level sends it.
@warning_ignore("unused_signal")
signal acted
## Any part of its state has changed.
signal changed

const Leaf := preload("leaf.gd")
const Look := preload("look.gd")
const Play := preload("play.gd")
const Prop := preload("prop.gd")

## Marks the children that a look has added.
const WORN: StringName = &"crawlspace_worn"

## Its id, or a name such as "door@1:3,4" if it has none.
@export var address: String
## Its kind, which may be one of your own.
@export var kind: String
## The built-in kind whose rules it keeps, or "thing".
@export var like: String
@export var place: Vector3i

## What a message would call it, such as "the iron key".
@export_storage var called: String
@export_storage var entry_as_text: String
@export_storage var hangs_on_wall: bool
## Where a scene for it goes, and the width and the height that there is for it there.
@export_storage var mounts: Array[Transform3D] = []
@export_storage var mount_sizes: Array[Vector2] = []
## Its place in the level's tables.
@export_storage var index: int

## Its entry in the JSON plan.
var entry: Dictionary:
	get:
		if entry.is_empty() and not entry_as_text.is_empty():
			entry = str_to_var(entry_as_text)
		return entry
## A copy of its entry, with the fields of your own kind among the other keys.
var fields: Dictionary:
	get:
		return entry.merged(entry.get("fields", {}), true).duplicate(true)

## Whether the rules have this door, cover, pit or teleporter open.
var is_open: bool = false
## Whether it should look open. A door waits for the party to be through before it shuts, and a
## cover or a secret door looks shut until somebody pushes it.
var looks_open: bool = false
## Whether this plate, switch, socket, counter, sequence or timer is on.
var is_on: bool = false
## Whether this trigger has ever acted.
var has_fired: bool = false
## A counter's count, a sequence's turn or a timer's moves. For a weight, 1 while it lies where it
## began. For a plate, 1 while a weight has been left on it.
var number: int = 0

var _leaf: Leaf


## Takes its state from a play.
func read(play: Play, conditions: Dictionary) -> void:
	var before: Array = [is_open, is_on, has_fired, number]
	is_on = play.holds(conditions.is_on)
	has_fired = play.holds(conditions.has_fired)
	number = play.sum(conditions.number)
	if conditions.has("is_open"):
		is_open = play.holds(conditions.is_open)
		if _leaf == null and has_node(^"Leaf"):
			_leaf = $Leaf
			_leaf.moved.connect(_look_open)
		if _leaf == null:
			_look_open(is_open)
		else:
			_leaf.demand(play.holds(conditions.is_solid), _leaf.is_lid and play.at == place)
	if before != [is_open, is_on, has_fired, number]:
		changed.emit()


## Gives it the user's scene for its kind, or else a plain shape.
func dress(look: Look) -> void:
	for child: Node in get_children():
		if child.has_meta(WORN):
			remove_child(child)
			child.queue_free()
	var scene: PackedScene = look.scene_for(kind, like, entry.get("secret", false))
	for part: NodePath in [^"Fixture/Mesh", ^"Leaf/Mesh"]:
		if has_node(part):
			get_node(part).visible = scene == null
	if scene == null:
		if Prop.has_shape(like):
			_wear(Prop.new())
		return
	for mount: int in mounts.size():
		var node: Node = scene.instantiate()
		var values: Dictionary = fields.merged(
			{"thing": self, "mount_size": mount_sizes[mount]}, true
		)
		Look.hand_over(values, place.z, node)
		if node is Node3D:
			node.transform = mounts[mount] * node.transform
		_wear(node)


func _wear(node: Node) -> void:
	node.set_meta(WORN, true)
	add_child(node, true)


func _look_open(should: bool) -> void:
	if should == looks_open:
		return
	looks_open = should
	if should:
		opened.emit()
	else:
		shut.emit()
	changed.emit()
