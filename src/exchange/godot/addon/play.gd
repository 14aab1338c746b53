@tool
extends RefCounted
## One play of a level. It runs the programs that `crawlspace` has compiled from the sheet, and
## knows nothing of doors or levers.
##
## The whole state is the party's place and some bits. The rules hold these tables:
## - `conditions` and `programs`, which everything else refers to by number;
## - for each square of each floor, one of the `passages`: five programs for each body, which are
##   its four steps and standing still;
## - `sites`, which say what can be done on a square, and what happens on arriving and leaving;
## - `things`, which say how to tell the state of each.

const STEPS: PackedStringArray = ["N", "E", "S", "W"]
const OFFSETS: Array[Vector3i] = [
	Vector3i(0, -1, 0), Vector3i(1, 0, 0), Vector3i(0, 1, 0), Vector3i(-1, 0, 0)
]
## Comes after the four steps in a passage.
const STANDING: int = 4
const IMPOSSIBLE: String = "impossible"

## The party's square and floor. The floor is 0 until it has arrived.
var at: Vector3i
var bits: PackedByteArray
## What the last move did, in order. Each has a name, and then what it happened to.
var happenings: Array[Array] = []
## Why the last move was refused. It is empty if the move was made.
var refusal: String = ""
var fights_on_arrival: bool = true

var _rules: Dictionary
## 0 until the timers have counted this move, and then 1. Some programs have a form for each.
var _half: int = 0
## Each pit acts at most once in a move.
var _used_carriers: Array[int] = []


func _init(rules: Dictionary) -> void:
	_rules = rules
	bits.resize(rules.bits)


## The same play, for trying something out.
func copy() -> RefCounted:
	var twin: RefCounted = get_script().new(_rules)
	twin.at = at
	twin.bits = bits.duplicate()
	twin.fights_on_arrival = fights_on_arrival
	return twin


## Makes a move, which is spelled as `crawlspace replay` spells it.
func make(move: String) -> bool:
	return _attempt(0, _move.bind(move))


## Puts the party on a square, with no time passing.
func put_party(place: Vector3i) -> bool:
	return _attempt(1, _jump.bind(place))


## Runs one program, with no time passing.
func run_alone(program: int) -> bool:
	return _attempt(1, _run_and_fall.bind(program))


## What refuses a body one of its steps or STANDING. It is empty if nothing does.
func ask(body: int, place: Vector3i, way: int) -> String:
	var program: int = passage(body, place, way)
	if program < 0:
		return "rock"
	for instruction: Array in _rules.programs[program]:
		if instruction[0] == "require" and not holds(instruction[1]):
			return instruction[2]
	return ""


## The program for a body's step, or -1 in rock.
func passage(body: int, place: Vector3i, way: int) -> int:
	var square: int = index_of(place)
	if square < 0:
		return -1
	var programs: Array = _rules.passages[_rules.floors[place.z - 1].passages[square]]
	return -1 if programs.is_empty() else programs[body * (STANDING + 1) + way]


## Where a square is in its floor's tables, or -1 if it is off the map.
func index_of(place: Vector3i) -> int:
	if place.z < 1 or place.z > _rules.floors.size():
		return -1
	var size: Array = _rules.floors[place.z - 1].size
	if place.x < 0 or place.x >= size[0] or place.y < 0 or place.y >= size[1]:
		return -1
	return place.y * size[0] + place.x


## It is empty for a square on which nothing can happen.
func site(place: Vector3i) -> Dictionary:
	return _rules.sites.get("%d,%d,%d" % [place.x, place.y, place.z], {})


func holds(number: int) -> bool:
	var condition: Array = _rules.conditions[number]
	match condition[0]:
		"bit":
			return (bits[condition[1]] == 1) == condition[2]
		"party_at":
			return (at == to_place(condition[1])) == condition[2]
		"at_least":
			var lacking: int = condition[1]
			for part: int in condition[2]:
				if lacking > 0 and holds(part):
					lacking -= 1
			return lacking == 0
	return condition[1]


## Adds up the weight of each term that holds.
func sum(terms: Array) -> int:
	var total: int = 0
	for term: Array in terms:
		if holds(term[0]):
			total += term[1]
	return total


static func step_by(offset: Vector3i) -> String:
	return STEPS[OFFSETS.find(offset)]


static func to_place(parts: Array) -> Vector3i:
	return Vector3i(parts[0], parts[1], parts[2])


## Does something, and takes it all back if it is refused.
func _attempt(half: int, action: Callable) -> bool:
	var place_before: Vector3i = at
	var bits_before: PackedByteArray = bits.duplicate()
	happenings = []
	refusal = ""
	_half = half
	_used_carriers.clear()
	action.call()
	if refusal.is_empty():
		return true
	at = place_before
	bits = bits_before
	happenings = []
	return false


func _move(move: String) -> void:
	var way: int = STEPS.find(move)
	if at.z == 0:
		refusal = IMPOSSIBLE
	elif way >= 0:
		_run(passage(0, at, way))
		_go(at + OFFSETS[way])
	elif move != ".":
		_act(move)
	_ride("carriers_after_step" if way >= 0 else "carriers")
	_run(_rules.count_down)
	_half = 1
	_ride("carriers")


## Takes stairs, works a switch, or takes or puts down a weight.
func _act(move: String) -> void:
	var here: Dictionary = site(at)
	var number: String = move.substr(1)
	var nth: int = 1 if number.is_empty() else (number.to_int() if number.is_valid_int() else 0)
	if here.is_empty() or nth < 1:
		refusal = IMPOSSIBLE
	elif move.begins_with(">") and nth <= here.flights.size():
		var flight: Dictionary = here.flights[nth - 1]
		_run(flight.program)
		happenings.append(["carried", flight.thing, at, to_place(flight.to)])
		_go(to_place(flight.to))
	elif move.begins_with("p") and nth <= here.pulls.size():
		_run(here.pulls[nth - 1].program)
	elif move == "t":
		_run(here.take)
	elif move == "d":
		_run(here.put)
	else:
		refusal = IMPOSSIBLE


func _jump(place: Vector3i) -> void:
	if passage(0, place, STANDING) < 0:
		refusal = "rock"
	_go(place)
	_ride("carriers")


func _run_and_fall(program: int) -> void:
	_run(program)
	_ride("carriers")


func _go(place: Vector3i) -> void:
	var left: Dictionary = site(at)
	if not left.is_empty():
		_run(left.leave[_half])
	at = place
	for number: int in site(at).get("meets", []):
		var trigger: Dictionary = _rules.things[number]
		if fights_on_arrival or not trigger.is_pack:
			_run(trigger.meet[_half])


## Lets teleporters, pits and air carry the party, for as long as any will.
func _ride(list: String) -> void:
	var carrier: Dictionary = _first_open(site(at).get(list, []))
	while refusal.is_empty() and not carrier.is_empty():
		if carrier.thing != null:
			_used_carriers.append(carrier.thing)
		happenings.append(["carried", carrier.thing, at, to_place(carrier.to)])
		_go(to_place(carrier.to))
		carrier = _first_open(site(at).get("carriers", []))


func _first_open(carriers: Array) -> Dictionary:
	for carrier: Dictionary in carriers:
		if carrier.thing == null:
			return carrier
		if carrier.thing not in _used_carriers and holds(_rules.things[carrier.thing].is_open):
			return carrier
	return {}


func _run(program: int) -> void:
	for instruction: Array in _rules.programs[program]:
		if not refusal.is_empty():
			return
		var is_so: bool = holds(instruction[1])
		match instruction[0]:
			"require" when not is_so:
				refusal = instruction[2]
			"when" when is_so:
				_change(instruction[2])
				if instruction[3] != null:
					happenings.append(instruction[3])
			"choose":
				_run(instruction[2] if is_so else instruction[3])


func _change(changes: Array) -> void:
	for change: Array in changes:
		match change[0]:
			"set":
				bits[change[1]] = 1
			"clear":
				bits[change[1]] = 0
			"flip":
				bits[change[1]] ^= 1
