extends CharacterBody3D
## A body of the party's size, which walks to a point and crouches where it must. It knows nothing
## of the rules, so only the level's collision stops it.

## A walk is over.
signal stopped(has_arrived: bool)

const GRAVITY: float = 25.0
## How far ahead it looks for a low ceiling, and how much room it wants over its head.
const LOOK_AHEAD: float = 0.5
const HEADROOM: float = 0.03
## It gives up after so many ticks with no headway.
const PATIENCE: int = 10
const CLOSE_ENOUGH: float = 0.02

## In metres a second.
@export var speed: float = 8.0

var is_crouching: bool = false

var _standing_height: float
var _crouched_height: float
var _capsule: CapsuleShape3D = CapsuleShape3D.new()
var _collision: CollisionShape3D = CollisionShape3D.new()
## The part of it that crouching takes away, and its head while it crouches.
var _chest: CylinderShape3D = CylinderShape3D.new()
var _head: SphereShape3D = SphereShape3D.new()
var _is_walking: bool = false
var _target: Vector3
var _nearest: float
var _ticks_stuck: int


func _physics_process(delta: float) -> void:
	var rest: Vector3 = Vector3.ZERO
	if _is_walking:
		rest = (_target - position).slide(Vector3.UP)
	var onward: Vector3 = get_parent_node_3d().global_basis * rest
	_crouch(_must_crouch(onward.limit_length(LOOK_AHEAD)))
	var fall: float = 0.0 if is_on_floor() else minf(velocity.y, 0.0)
	velocity = onward.limit_length(speed * delta) / delta
	velocity.y = fall - GRAVITY * delta
	move_and_slide()
	if _is_walking:
		_judge_headway()


## Takes the party's entry among a level's bodies.
func take_size(size: Dictionary) -> void:
	_standing_height = size.height
	_crouched_height = size.crouched
	_capsule.radius = minf(size.width, size.crouched) / 2.0
	_collision.shape = _capsule
	add_child(_collision)
	# They are a little slimmer than the body, so that a wall beside it does not count.
	_head.radius = 0.9 * _capsule.radius
	_chest.radius = _head.radius
	_chest.height = maxf(size.height - size.crouched, 0.0) + HEADROOM
	floor_max_angle = deg_to_rad(60.0)
	floor_constant_speed = true
	_crouch(false)


func current_height() -> float:
	return _crouched_height if is_crouching else _standing_height


## Walks to over or under a point of its parent's space. Await it, to learn whether it got there.
func walk_to(point: Vector3) -> bool:
	_target = point
	_nearest = (point - position).slide(Vector3.UP).length()
	if _nearest < CLOSE_ENOUGH:
		return true
	_ticks_stuck = 0
	_is_walking = true
	return await stopped


## Puts it on a point at once, crouched until it finds that there is room.
func warp_to(point: Vector3) -> void:
	_crouch(true)
	position = point + Vector3.UP * _capsule.radius / 4.0
	velocity = Vector3.ZERO


func _judge_headway() -> void:
	var distance: float = (_target - position).slide(Vector3.UP).length()
	_ticks_stuck = 0 if distance < _nearest - CLOSE_ENOUGH / 4.0 else _ticks_stuck + 1
	_nearest = minf(_nearest, distance)
	if distance < CLOSE_ENOUGH or _ticks_stuck > PATIENCE:
		_is_walking = false
		stopped.emit(distance < CLOSE_ENOUGH)


## Whether there is no room to stand up here, or to go on upright. A level's faces have only one
## side, so each shape is swept at them from the open air.
func _must_crouch(onward: Vector3) -> bool:
	var upward: Vector3 = Vector3.UP * _chest.height
	if _hits(_head, _crouched_height - _head.radius, upward):
		return true
	return not onward.is_zero_approx() and _hits(_chest, _crouched_height + upward.y / 2.0, onward)


func _hits(shape: Shape3D, level: float, motion: Vector3) -> bool:
	var sweep: PhysicsShapeQueryParameters3D = PhysicsShapeQueryParameters3D.new()
	sweep.shape = shape
	sweep.transform.origin = global_position + Vector3.UP * level
	sweep.motion = motion
	sweep.collision_mask = collision_mask
	sweep.exclude = [get_rid()]
	return get_world_3d().direct_space_state.cast_motion(sweep)[0] < 1.0


func _crouch(should: bool) -> void:
	is_crouching = should
	if not is_equal_approx(_collision.position.y, current_height() / 2.0):
		_capsule.height = current_height()
		_collision.position.y = current_height() / 2.0
