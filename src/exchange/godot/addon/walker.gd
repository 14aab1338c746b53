@tool
extends RefCounted
## Where a monster can go, with the gates as a play has them.

const Play := preload("play.gd")

var _play: Play
var _body: int


func _init(play: Play, body: int) -> void:
	_play = play
	_body = body


## Heads straight for a square. The answer has the keys of `crawlspace walk --format json`.
func walk(from: Vector3i, to: Vector3i) -> Dictionary:
	var path: Array[Vector3i] = []
	var stop: Dictionary = _stop(from, _play.ask(_body, from, Play.STANDING))
	var here: Vector3i = from
	while stop.is_empty():
		path.append(here)
		if here.x == to.x and here.y == to.y:
			break
		var next: Vector3i = _next_in_line(from, here, to)
		stop = go(here, next)
		here = next
	return {"reached": stop.is_empty(), "path": path, "stop": stop}


## What stops a move to one of the eight squares round. A diagonal needs both ways round the corner.
func go(from: Vector3i, to: Vector3i) -> Dictionary:
	for corner: Vector3i in [Vector3i(to.x, from.y, from.z), Vector3i(from.x, to.y, from.z)]:
		for leg: Array in [[from, corner], [corner, to]]:
			var way: int = Play.OFFSETS.find(leg[1] - leg[0])
			var reason: String = "" if way < 0 else _play.ask(_body, leg[0], way)
			if not reason.is_empty():
				return _stop(leg[1], reason)
	return {}


func _stop(at: Vector3i, reason: String) -> Dictionary:
	return {} if reason.is_empty() else {"at": at, "reason": reason}


## The next square that the line between two centres enters. At a corner it goes diagonally.
func _next_in_line(from: Vector3i, here: Vector3i, to: Vector3i) -> Vector3i:
	var whole: Vector3i = to - from
	var made: Vector3i = (here - from).abs()
	var lean: int = (1 + 2 * made.x) * absi(whole.y) - (1 + 2 * made.y) * absi(whole.x)
	var next: Vector3i = here
	if lean <= 0:
		next.x += signi(whole.x)
	if lean >= 0:
		next.y += signi(whole.y)
	return next
