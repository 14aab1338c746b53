class_name CrawlspaceParty
extends "party_body.gd"
## A first-person party that goes from square to square. Make it a child of a level.
##
## It really walks each step, and makes the level's move as it crosses into the next square.

## Its body did not come to where the rules have the party, and has been put there.
signal strayed(place: Vector3i)
signal turned
## It has finished a move.
signal performed

const Level := preload("level.gd")
const Play := preload("play.gd")
const Thing := preload("thing.gd")

## How many quarters to the right of ahead each key steps, and each of the others turns.
const STEP_KEYS: Dictionary[Key, int] = {
	KEY_W: 0, KEY_UP: 0, KEY_D: 1, KEY_S: 2, KEY_DOWN: 2, KEY_A: 3
}
const TURN_KEYS: Dictionary[Key, int] = {KEY_E: 1, KEY_RIGHT: 1, KEY_Q: -1, KEY_LEFT: -1}
const DIRECTIONS: PackedStringArray = ["north", "east", "south", "west"]
## Its eyes are at this share of its height.
const EYE_LEVEL: float = 0.9
const EASING: float = 14.0
## How long it is seen to fall into a pit that lands somewhere else.
const SECONDS_OF_FALL: float = 0.3
const SECONDS_OF_LONGEST_FALL: float = 10.0

## Turn it off to steer the party from your own code.
@export var reads_keys: bool = true

## 0 for north, 1 for east, 2 for south and 3 for west.
var facing: int = -1
var is_busy: bool = false

var _level: Level
var _camera: Camera3D = Camera3D.new()
## What has taken the party away in this move, other than by a fall to the floor below.
var _taken_by: Thing
## Whether the game has loaded a state, or moved the party, in the middle of this move.
var _is_interrupted: bool = false
var _waiting_key: Key = KEY_NONE


func _ready() -> void:
	_level = get_parent() as Level
	if _level == null:
		push_error("A CrawlspaceParty must be a child of a level.")
		process_mode = PROCESS_MODE_DISABLED
		return
	take_size(_level.rules.bodies.party)
	_level.carried.connect(_note_carrier)
	_level.loaded.connect(_interrupt)
	_level.changed.connect(_follow_the_level)
	warp_to(_level.ground_at(_level.party_place()))
	_face_on_arrival()

	var lantern: OmniLight3D = OmniLight3D.new()
	lantern.light_color = Color(1.0, 0.88, 0.7)
	lantern.light_energy = 1.2
	lantern.omni_range = 6.0 * _level.rules.square
	lantern.omni_attenuation = 0.7
	_camera.add_child(lantern)
	_camera.position = Vector3(0.0, EYE_LEVEL * current_height(), 0.8 * _capsule.radius)
	_camera.rotation.x = deg_to_rad(-6.0)
	_camera.near = 0.02
	add_child(_camera)
	_camera.make_current()


func _process(delta: float) -> void:
	var share: float = 1.0 - exp(-EASING * delta)
	rotation.y = lerp_angle(rotation.y, -facing * PI / 2.0, share)
	_camera.position.y = lerpf(_camera.position.y, EYE_LEVEL * current_height(), 2.0 * share)
	if is_busy or not reads_keys:
		return
	var key: Key = _waiting_key
	_waiting_key = KEY_NONE
	_press(key)


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	# A key that is held down walks on, but is not kept for after the step.
	if key.pressed and not (key.echo and (is_busy or not STEP_KEYS.has(key.physical_keycode))):
		_waiting_key = key.physical_keycode


## Makes a move with its body. Await it, to learn whether the move was made.
func perform(move: String) -> bool:
	if is_busy:
		return false
	if not _level.why_not(move).is_empty():
		return _level.make_move(move)
	is_busy = true
	_taken_by = null
	_is_interrupted = false
	var has_walked: bool = true
	if move in Play.STEPS:
		has_walked = await _step(move)
	else:
		_level.make_move(move)
	if _taken_by == null:
		await _fall(SECONDS_OF_LONGEST_FALL)
		has_walked = has_walked and _is_with_the_party()
	elif _taken_by.like == "pit":
		await _fall(SECONDS_OF_FALL)
	if not has_walked and not _is_interrupted:
		strayed.emit(_level.party_place())
	is_busy = false
	_follow_the_level()
	performed.emit()
	return not _is_interrupted


## What it could do on its square, in the order of the keys 1 to 9.
func deeds() -> Dictionary[Thing, String]:
	var moves: Dictionary[Thing, String] = _level.moves_here()
	for thing: Thing in moves.keys():
		var move: String = moves[thing]
		if move in ["t", "d"] and (moves.find_key(move) != thing or _level.why_not(move)):
			moves.erase(thing)
	return moves


func _press(key: Key) -> void:
	var number: int = 0 if key in [KEY_SPACE, KEY_ENTER] else key - KEY_1
	if STEP_KEYS.has(key):
		perform(Play.STEPS[(facing + STEP_KEYS[key]) % 4])
	elif TURN_KEYS.has(key):
		facing = posmod(facing + TURN_KEYS[key], 4)
		turned.emit()
	elif key in [KEY_X, KEY_PERIOD]:
		perform(".")
	elif number in range(9) and number < deeds().size():
		perform(deeds().values()[number])


## Returns whether nothing stopped its body.
func _step(move: String) -> bool:
	var from: Vector3i = _level.party_place()
	var to: Vector3i = from + Play.OFFSETS[Play.STEPS.find(move)]
	var lane: Vector3 = Vector3.ZERO
	if _has_pier_between(from, to):
		lane = Vector3(to.y - from.y, 0.0, to.x - from.x).abs() * _level.rules.square / 4.0
	_level.unlock_toward(move)
	var start: Vector3 = _level.ground_at(from) + lane
	var end: Vector3 = _level.ground_at(to) + lane
	var has_walked: bool = await walk_to(start) and await walk_to(start.lerp(end, 0.5))
	if _is_interrupted or _level.party_place() != from:
		_interrupt()
		return false
	_level.make_move(move)
	return has_walked and await walk_to(end) and await walk_to(_level.ground_at(to))


## A door with a rule has an opening on each of its squares, and a piece of wall between them.
func _has_pier_between(from: Vector3i, to: Vector3i) -> bool:
	for door: Thing in _level.things():
		if door.mounts.size() > 1 and door.place.z == from.z:
			if [from.x, from.y] in door.entry.span and [to.x, to.y] in door.entry.span:
				return true
	return false


## Waits until it is with the party, or has come to rest.
func _fall(seconds: float) -> void:
	var ticks_at_rest: int = 0
	for _tick: int in ceili(seconds * Engine.physics_ticks_per_second):
		if _is_interrupted or ticks_at_rest > PATIENCE or (is_on_floor() and _is_with_the_party()):
			return
		await get_tree().physics_frame
		ticks_at_rest = ticks_at_rest + 1 if is_on_floor() else 0


func _is_with_the_party() -> bool:
	return position.distance_to(_level.ground_at(_level.party_place())) < _capsule.radius


func _note_carrier(by: Thing, _from: Vector3i, _to: Vector3i) -> void:
	if by != null and by.entry.to != null:
		_taken_by = by
		var landing: Thing = _level.find_thing(by.entry.to)
		if by.like == "teleporter" and landing != null and landing.entry.facing != null:
			facing = DIRECTIONS.find(landing.entry.facing)
			turned.emit()


func _interrupt() -> void:
	_is_interrupted = true


func _follow_the_level() -> void:
	if not is_busy and not _is_with_the_party():
		warp_to(_level.ground_at(_level.party_place()))


## As a thing on its square says, or else toward a way that it can go.
func _face_on_arrival() -> void:
	for thing: Thing in _level.things():
		var is_arrival: bool = thing.place == _level.party_place() and not thing.hangs_on_wall
		if is_arrival and thing.entry.facing != null:
			facing = DIRECTIONS.find(thing.entry.facing)
	for way: int in Play.STEPS.size():
		if facing < 0 and _level.why_not(Play.STEPS[way]).is_empty():
			facing = way
	facing = maxi(facing, 0)
	rotation.y = -facing * PI / 2.0
