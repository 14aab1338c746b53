extends "judge.gd"
## Makes some given moves and then random ones, and notes each state and each refusal. Every so
## often it saves the game, and goes on in a new level that has loaded it.

const MOVES: PackedStringArray = ["N", "E", "S", "W", ">", ">2", "p", "p2", "t", "d", "."]
const TRIES: int = 150
const TRIES_BETWEEN_SAVES: int = 37

var _reason: String


func _answer(question: Dictionary) -> Variant:
	var level: CrawlspaceLevel = _open(question.sheet)
	var chance: RandomNumberGenerator = RandomNumberGenerator.new()
	chance.seed = question.seed
	var made: PackedStringArray = []
	var trace: Array[Dictionary] = [_state(level)]
	var refusals: Array[Dictionary] = []
	for attempt: int in question.moves.size() + TRIES:
		var move: String = MOVES[chance.randi() % MOVES.size()]
		if attempt < question.moves.size():
			move = question.moves[attempt]
		if level.make_move(move):
			made.append(move)
			trace.append(_state(level))
		else:
			refusals.append({"after": made.size(), "move": move, "reason": _reason})
		if attempt % TRIES_BETWEEN_SAVES == TRIES_BETWEEN_SAVES - 1:
			var saved: String = JSON.stringify(level.save_state())
			level.free()
			level = _open(question.sheet)
			if not level.load_state(JSON.parse_string(saved)):
				push_error("%s does not load %s" % [question.sheet, saved])
	level.free()
	return {"made": made, "trace": trace, "refusals": refusals}


func _open(sheet: String) -> CrawlspaceLevel:
	var level: CrawlspaceLevel = _level(sheet)
	level.refused.connect(func(_move: String, reason: String) -> void: _reason = reason)
	for link: String in level.rules.elsewhere:
		level.fire_elsewhere(link)
	return level


func _state(level: CrawlspaceLevel) -> Dictionary:
	var at: Array[int] = _parts(level.party_place())
	var open: PackedStringArray = []
	for thing: CrawlspaceThing in level.things():
		if thing.is_open and thing.like != "cover":
			open.append(thing.address)
	var inventory: Dictionary = level.inventory()
	return {"at": at, "open": open, "carries": inventory["keys"], "weights": inventory.weights}
