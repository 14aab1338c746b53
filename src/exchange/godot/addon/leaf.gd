@tool
extends StaticBody3D
## What shuts a door, a cover or a pit. It never shuts on a body that is passing.

## It has begun to open or to shut.
signal moved(is_open: bool)

const SECONDS: float = 0.2
## How near a body has to come to push it.
const REACH: float = 0.5
## How far over a pit a body keeps the lid from shutting.
const OVER_A_PIT: float = 1.5
## How much of a door, and of a lid, still shows when it is open.
const ROLLED_UP: float = 0.02
const ROLLED_ASIDE: float = 0.0001

@export_storage var is_lid: bool = false
## Whether it looks shut, although it is open, until a body comes to it.
@export_storage var is_pushed: bool = false

var _should_be_solid: bool = true
var _is_solid: bool = true
var _looks_open: bool = false
var _bodies_near: int = 0
var _tween: Tween


func _ready() -> void:
	# A scene that inherits the level has saved these as they were in the editor.
	$Collision.disabled = not _is_solid
	$Mesh.transform = _rolled()

	var bounds: AABB = $Mesh.get_aabb()
	if is_lid:
		bounds = AABB(bounds.position + Vector3.UP * 0.2, bounds.size)
		bounds.size.y = OVER_A_PIT
	elif is_pushed:
		bounds = bounds.grow(REACH)
	var box: BoxShape3D = BoxShape3D.new()
	box.size = bounds.size
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = box
	shape.position = bounds.get_center()
	var zone: Area3D = Area3D.new()
	zone.monitorable = false
	zone.collision_layer = 0
	zone.collision_mask = 0xFFFFFFFF
	zone.body_entered.connect(_count.bind(1))
	zone.body_exited.connect(_count.bind(-1))
	zone.add_child(shape)
	add_child(zone)


## A lid that is asked to shut `at_once` does not wait, since the party has to stand on it.
func demand(should_be_solid: bool, at_once: bool) -> void:
	_should_be_solid = should_be_solid
	_update(at_once)


func _count(body: Node3D, more: int) -> void:
	if body is CharacterBody3D or body is RigidBody3D:
		_bodies_near += more
		_update(false)


func _update(at_once: bool) -> void:
	var is_solid: bool = _should_be_solid and (_is_solid or at_once or _bodies_near == 0)
	if is_solid != _is_solid:
		_is_solid = is_solid
		$Collision.set_deferred(&"disabled", not is_solid)
	var looks_open: bool = not is_solid and (not is_pushed or _bodies_near > 0)
	if looks_open != _looks_open:
		_looks_open = looks_open
		_roll()
		moved.emit(looks_open)


func _roll() -> void:
	if _tween != null:
		_tween.kill()
	if is_node_ready() and is_inside_tree():
		_tween = create_tween()
		_tween.tween_property($Mesh, ^"transform", _rolled(), SECONDS)
	else:
		$Mesh.transform = _rolled()


## A door rolls up, and a lid rolls aside.
func _rolled() -> Transform3D:
	var rolled: Transform3D = Transform3D.IDENTITY
	if _looks_open:
		var axis: Vector3.Axis = Vector3.AXIS_X if is_lid else Vector3.AXIS_Y
		var share: float = ROLLED_ASIDE if is_lid else ROLLED_UP
		rolled.basis[axis] *= share
		rolled.origin[axis] = $Mesh.get_aabb().end[axis] * (1.0 - share)
	return rolled
