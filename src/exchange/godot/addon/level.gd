@tool
class_name CrawlspaceLevel
extends Node3D
## The root of an imported sheet. It keeps the rules of play that `crawlspace check` has proved.
##
## A place is a Vector3i of x, y and the floor's number, which counts from 1.

## The party is on another square.
signal moved(from: Vector3i, to: Vector3i)
## A move was not made. The reason is one of the words of `crawlspace replay`, such as "shut".
signal refused(move: String, reason: String)
## A trigger has acted.
signal fired(trigger: Thing)
## A trigger has done its release, or a switch was pulled back, or a socket was emptied.
signal went_off(trigger: Thing)
## A key has opened a door.
signal unlocked(door: Thing)
## A door, a cover, a pit or a teleporter has opened or shut.
signal gate_changed(gate: Thing)
## Stairs, a teleporter or a pit have moved the party. For a fall through air, `by` is null.
signal carried(by: Thing, from: Vector3i, to: Vector3i)
## The party has come to an exit. `to` is its "sheet/id", or empty.
signal exited(exit: Thing, to: String)
## A saved state has been taken up.
signal loaded
## One move's time has passed.
signal time_passed
## It comes last whenever the state may have changed.
signal changed

const Look := preload("look.gd")
const Play := preload("play.gd")
const Thing := preload("thing.gd")
const Walker := preload("walker.gd")

## Your scenes and materials. Without one, the level uses res://crawlspace_look.tres.
@export var look: Look:
	set(value):
		look = value
		if is_node_ready():
			_dress()
## Turn it off to light the level yourself.
@export var has_lights: bool = true:
	set(value):
		has_lights = value
		if is_node_ready():
			$Lights.visible = value
## Turn it off if your game has fights of its own, and call kill_pack when one is won.
@export var fights_on_arrival: bool = true

## The path of the sheet's file, and its name without ".sheet.toml".
@export_storage var file: String
@export_storage var sheet: String
@export_storage var title: String
@export_storage var rules_as_text: String

## The compiled tables. They are the add-on's own, and may change in any release.
var rules: Dictionary:
	get:
		if rules.is_empty() and not rules_as_text.is_empty():
			rules = str_to_var(rules_as_text)
		return rules

var _started_play: Play
var _things: Array[Thing] = []
var _indexes: Dictionary[String, int] = {}
var _changing_things: Array[int] = []


func _ready() -> void:
	$Lights.visible = has_lights
	_dress()
	if not Engine.is_editor_hint():
		# Whoever has added the level gets to connect to its signals first.
		party_place.call_deferred()


## Makes one move: "N", "E", "S" or "W" to step, ">" for stairs, "p" to work a switch or a socket,
## "t" to take a weight, "d" to put one down, or "." to wait. ">2" and "p2" mean a square's second.
func make_move(move: String) -> bool:
	var from: Vector3i = party_place()
	if not _play().make(move):
		refused.emit(move, _play().refusal)
		return false
	_tell(from, true)
	return true


## Why a move would be refused. It is empty if the move can be made.
func why_not(move: String) -> String:
	party_place()
	var trial: Play = _play().copy()
	trial.make(move)
	return trial.refusal


## Its floor is 0 if the sheet has no start that the party can stand on.
func party_place() -> Vector3i:
	if _play().at.z == 0 and rules.start != null:
		put_party(Play.to_place(rules.start))
	return _play().at


## Puts the party on any open square, as a teleporter would. It takes no time, and it is no move
## that was proved.
func put_party(place: Vector3i) -> bool:
	var from: Vector3i = _play().at
	if not _play().put_party(place):
		return false
	_tell(from, false)
	return true


## For free movement: the player has come onto a square. False if the rules do not let the party go
## there from where it is, and then your game should hold the player back.
func enter_square(place: Vector3i) -> bool:
	var offset: Vector3i = place - party_place()
	if offset == Vector3i.ZERO:
		return true
	if offset.z != 0 or absi(offset.x) > 1 or absi(offset.y) > 1:
		return false
	var steps: Array[Vector3i] = [Vector3i(offset.x, 0, 0), Vector3i(0, offset.y, 0)]
	steps.erase(Vector3i.ZERO)
	if steps.size() == 2 and not _can_round_the_corner(steps):
		steps.reverse()
		if not _can_round_the_corner(steps):
			return false
	for step: Vector3i in steps:
		if not make_move(Play.step_by(step)):
			return false
	return true


## For free movement: the player uses a switch, a socket, stairs, a weight or a plate on the party's
## square, or tries a key in a door that is one step away.
func use_thing(thing: Thing) -> bool:
	for step: String in Play.STEPS:
		if thing in _doors_unlocked_by(step):
			return unlock_toward(step)
	var moves: Dictionary[Thing, String] = moves_here()
	return moves.has(thing) and make_move(moves[thing])


## Spends the keys that a step needs, and does not take it. So its doors can open before a body
## comes to them. False if no door is unlocked.
func unlock_toward(step: String) -> bool:
	var from: Vector3i = party_place()
	if _doors_unlocked_by(step).is_empty():
		return false
	_play().run_alone(_play().passage(0, from, Play.STEPS.find(step)))
	_tell(from, false)
	return true


## For a game with fights of its own: a pack has been killed. False if it was dead already.
func kill_pack(pack: Thing) -> bool:
	var entry: Dictionary = rules.things[pack.index]
	var from: Vector3i = party_place()
	if not entry.get("is_pack", false) or pack.has_fired or not _play().run_alone(entry.meet[1]):
		return false
	_tell(from, false)
	return true


## The things on the party's square that there is a move for, each with that move.
func moves_here() -> Dictionary[Thing, String]:
	var moves: Dictionary[Thing, String] = {}
	var site: Dictionary = _play().site(party_place())
	for list: Array in [[">", "flights"], ["p", "pulls"], ["t", "weights"], ["d", "plates"]]:
		var entries: Array = site.get(list[1], [])
		for nth: int in entries.size():
			var is_numbered: bool = nth > 0 and entries[nth].has("program")
			moves[_thing(entries[nth].thing)] = list[0] + (str(nth + 1) if is_numbered else "")
	moves.erase(null)
	for thing: Thing in moves.keys():
		if thing.like == "plate" and thing.number > 0:
			moves[thing] = "t"
	return moves


## A trigger of another sheet has fired, such as "crypt/lever". The doors that wait for it open.
func fire_elsewhere(link: String) -> void:
	var from: Vector3i = _play().at
	if rules.elsewhere.has(link) and _play().run_alone(rules.elsewhere[link]):
		_tell(from, false)


## How many keys of each type the party has, and under "weights" how many weights.
func inventory() -> Dictionary:
	party_place()
	var keys: Dictionary[String, int] = {}
	for type: String in rules.items:
		keys[type] = _play().sum(rules.items[type])
	return {"keys": keys, "weights": _play().sum(rules.weights)}


## Every thing, in the order of the sheet.
func things() -> Array[Thing]:
	_play()
	var found: Array[Thing] = []
	for index: int in _things.size():
		if _thing(index) != null:
			found.append(_things[index])
	return found


## The thing with this id or address, or null.
func find_thing(address: String) -> Thing:
	_play()
	return _thing(_indexes.get(address))


## Whether a monster may go to one of the eight squares round it, with the gates as they are now.
func may_step(monster: String, from: Vector3i, to: Vector3i) -> bool:
	var offset: Vector3i = (to - from).abs()
	var walker: Walker = _walker(monster)
	var is_beside: bool = offset.z == 0 and maxi(offset.x, offset.y) == 1
	return walker != null and is_beside and walker.go(from, to).is_empty()


## A monster's straight walk toward a square of its floor. The answer has `reached`, the `path` of
## places that it stands on, and a `stop` with `at` and `reason`, which is empty if it gets there.
func walk(monster: String, from: Vector3i, to: Vector3i) -> Dictionary:
	var walker: Walker = _walker(monster)
	if walker == null or to.z != from.z:
		var reason: String = "unknown-monster" if walker == null else "another-floor"
		return {"reached": false, "path": [], "stop": {"at": from, "reason": reason}}
	return walker.walk(from, to)


## The point on the ground in the middle of a square, in the level's own space.
func ground_at(place: Vector3i) -> Vector3:
	var point: Vector3 = Vector3(place.x + 0.5, 0.0, place.y + 0.5) * rules.square
	var square: int = _play().index_of(place)
	if square >= 0:
		var tables: Dictionary = rules.floors[place.z - 1]
		point.y = tables.elevation + tables.levels[square] / 1000.0
	return point


## The square that holds a point of the level's own space.
func place_at(point: Vector3) -> Vector3i:
	var number: int = 0
	var bottom: float = -INF
	var lowest: int = 0
	for index: int in rules.floors.size():
		var level: float = rules.floors[index].bottom
		if level < rules.floors[lowest].bottom:
			lowest = index
		if level <= point.y and level > bottom:
			bottom = level
			number = index + 1
	if number == 0:
		number = lowest + 1
	return Vector3i(floori(point.x / rules.square), floori(point.z / rules.square), number)


## The whole state of the play, as data that JSON can hold.
func save_state() -> Dictionary:
	var place: Vector3i = party_place()
	var bits: String = "".join(Array(_play().bits))
	var at: String = "%d,%d,%d" % [place.x, place.y, place.z]
	return {"mechanisms": rules.fingerprint, "at": at, "bits": bits}


## Takes up a saved state. It changes nothing and returns false if the state is damaged, the sheet's
## mechanisms have been edited since, or the party's square is rock now.
func load_state(state: Dictionary) -> bool:
	var parts: PackedFloat64Array = str(state.get("at")).split_floats(",")
	var digits: String = str(state.get("bits"))
	if str(state.get("mechanisms")) != rules.fingerprint or parts.size() != 3:
		return false
	var place: Vector3i = Play.to_place(parts)
	var is_whole: bool = digits.length() == rules.bits
	is_whole = is_whole and digits.count("0") + digits.count("1") == rules.bits
	if not is_whole or _play().passage(0, place, Play.STANDING) < 0:
		return false
	var bits: PackedByteArray = []
	for digit: String in digits:
		bits.append(digit.to_int())
	_play().at = place
	_play().bits = bits
	_show_things()
	loaded.emit()
	changed.emit()
	return true


## The play, which is set up when it is first asked for. So a level works outside the tree too.
func _play() -> Play:
	if _started_play == null:
		_started_play = Play.new(rules)
		_things.resize(rules.things.size())
		for node: Node in find_children("*", "Node3D"):
			if node is Thing and node.owner == self:
				_add_thing(node)
	_started_play.fights_on_arrival = fights_on_arrival
	return _started_play


func _dress() -> void:
	var used_look: Look = Look.or_the_projects(look)
	used_look.paint(self)
	for thing: Thing in things():
		thing.dress(used_look)


## Null for air, and for a thing that the game has freed. The rules go on without its node.
func _thing(index: Variant) -> Thing:
	return _things[index] if index != null and is_instance_valid(_things[index]) else null


func _add_thing(thing: Thing) -> void:
	var entry: Dictionary = rules.things[thing.index]
	_things[thing.index] = thing
	_indexes[thing.address] = thing.index
	thing.read(_started_play, entry)
	if entry.can_change:
		_changing_things.append(thing.index)


func _walker(monster: String) -> Walker:
	party_place()
	if not rules.bodies.has(monster.to_lower()):
		push_error("The rules of %s have no monster called `%s`." % [sheet, monster])
		return null
	return Walker.new(_play(), rules.bodies[monster.to_lower()].number)


## Whether two steps can be made, with nothing carrying the party off between them.
func _can_round_the_corner(steps: Array[Vector3i]) -> bool:
	var trial: Play = _play().copy()
	var corner: Vector3i = trial.at + steps[0]
	trial.make(Play.step_by(steps[0]))
	return trial.at == corner and trial.make(Play.step_by(steps[1]))


func _doors_unlocked_by(step: String) -> Array[Thing]:
	var doors: Array[Thing] = []
	var program: int = _play().passage(0, party_place(), Play.STEPS.find(step))
	var trial: Play = _play().copy()
	if step in Play.STEPS and program >= 0 and trial.run_alone(program):
		for happening: Array in trial.happenings:
			if happening[0] == "unlocked":
				doors.append(_thing(happening[1]))
	return doors


## Returns the gates that have opened or shut.
func _show_things() -> Array[Thing]:
	var gates: Array[Thing] = []
	for index: int in _changing_things:
		var thing: Thing = _thing(index)
		if thing == null:
			continue
		var was_open: bool = thing.is_open
		thing.read(_play(), rules.things[thing.index])
		if thing.is_open != was_open:
			gates.append(thing)
	return gates


## Sends the signals for what the play has just done. Whoever listens may make another move.
func _tell(from: Vector3i, took_time: bool) -> void:
	var happenings: Array[Array] = _play().happenings
	var to: Vector3i = _play().at
	var gates: Array[Thing] = _show_things()
	for happening: Array in happenings:
		_tell_of(happening)
	for gate: Thing in gates:
		gate_changed.emit(gate)
	if to != from:
		moved.emit(from, to)
	if took_time:
		time_passed.emit()
	if to != from and took_time:
		for exit: Dictionary in _play().site(to).get("exits", []):
			exited.emit(_thing(exit.thing), exit.to)
	changed.emit()


func _tell_of(happening: Array) -> void:
	var thing: Thing = _thing(happening[1])
	if thing == null and happening[0] != "carried":
		return
	match happening[0]:
		"fired":
			thing.acted.emit()
			fired.emit(thing)
		"went_off":
			went_off.emit(thing)
		"unlocked":
			unlocked.emit(thing)
		"carried":
			carried.emit(thing, happening[2], happening[3])
