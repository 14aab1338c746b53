extends "judge.gd"
## Drives the party's body through some moves. On the way it also walks the body, with no regard to
## the rules, at the steps that they refuse.

const STEPS: Dictionary[String, Vector3i] = {
	"N": Vector3i(0, -1, 0), "E": Vector3i(1, 0, 0), "S": Vector3i(0, 1, 0), "W": Vector3i(-1, 0, 0)
}
const ANY_STEP: String = "?"
## For each reason, on each sheet.
const MOST_TRIES: int = 4
const TICKS_TO_SETTLE: int = 30


func _answer(question: Dictionary) -> Variant:
	var level: CrawlspaceLevel = _level(question.sheet)
	var party: CrawlspaceParty = CrawlspaceParty.new()
	level.add_child(party)
	root.add_child(level)
	await _ticks(TICKS_TO_SETTLE)
	var failures: PackedStringArray = []
	var note_stray: Callable = func(place: Vector3i) -> void:
		failures.append("at %s, its body is at %s" % [place, party.position])
	party.strayed.connect(note_stray)
	var tried: Dictionary[String, Array] = {}
	var crouches: int = 0
	var made: String = ""
	var visits: Dictionary[String, int] = {}
	for given: String in question.moves:
		var move: String = _least_trodden(level, visits) if given == ANY_STEP else given
		made += move
		for step: String in STEPS:
			var reason: String = level.why_not(step)
			if reason not in question.reasons:
				continue
			var label: String = "%s from %s" % [step, level.party_place()]
			var earlier: Array = tried.get_or_add(reason, [])
			if earlier.size() < MOST_TRIES and label not in earlier:
				earlier.append(label)
				if await _gets_through(level, party, step):
					failures.append("it gets through %s, which is refused: %s" % [label, reason])
		if not await party.perform(move):
			failures.append("%s is refused at %s" % [move, level.party_place()])
		crouches += int(party.is_crouching)
	var end: Array[int] = _parts(level.place_at(party.position))
	level.queue_free()
	await _ticks(2)
	return {"failures": failures, "end": end, "tried": tried, "crouches": crouches, "made": made}


## The step from here that has been taken least often, or a wait if there is none.
func _least_trodden(level: CrawlspaceLevel, counts: Dictionary[String, int]) -> String:
	var here: String = str(level.party_place())
	var best: String = "."
	for step: String in STEPS:
		var is_rarer: bool = counts.get(here + step, 0) < counts.get(here + best, 0)
		if level.why_not(step).is_empty() and (best == "." or is_rarer):
			best = step
	counts[here + best] = counts.get(here + best, 0) + 1
	return best


## Whether the body comes to stand in the middle of the next square.
func _gets_through(level: CrawlspaceLevel, party: CrawlspaceParty, step: String) -> bool:
	var goal: Vector3 = level.ground_at(level.party_place() + STEPS[step])
	await _ticks(TICKS_TO_SETTLE)
	var has_arrived: bool = await party.walk_to(goal)
	await _ticks(TICKS_TO_SETTLE)
	has_arrived = has_arrived and absf(party.position.y - goal.y) < 0.25
	party.warp_to(level.ground_at(level.party_place()))
	await _ticks(TICKS_TO_SETTLE)
	return has_arrived
