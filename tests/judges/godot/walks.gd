extends "judge.gd"
## Walks monsters, after some moves of the party's.


func _answer(question: Dictionary) -> Variant:
	var level: CrawlspaceLevel = _level(question.sheet)
	for move: String in question.moves:
		level.make_move(move)
	var answers: Array[Dictionary] = []
	for walk: Dictionary in question.walks:
		var from: Vector3i = Vector3i(walk.from[0], walk.from[1], walk.floor)
		var to: Vector3i = Vector3i(walk.to[0], walk.to[1], walk.floor)
		var answer: Dictionary = level.walk(walk.monster, from, to)
		var path: Array[Array] = []
		for place: Vector3i in answer.path:
			path.append(_parts(place))
		var stop: Variant = null
		if not answer.stop.is_empty():
			stop = {"at": [answer.stop.at.x, answer.stop.at.y], "reason": answer.stop.reason}
		var may_step: bool = level.may_step(walk.monster, from, to)
		answers.append({"reached": answer.reached, "path": path, "stop": stop, "may": may_step})
	level.free()
	return answers
