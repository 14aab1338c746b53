extends "judge.gd"
## Uses the add-on as a game would. Each question names one of the methods here.

var _heard: PackedStringArray = []


func _answer(question: Dictionary) -> Variant:
	_heard = []
	var answer: Variant = await call(question.ask)
	for child: Node in root.get_children():
		child.queue_free()
	await _ticks(2)
	return answer


## The manual's first game, played with the keys.
func own_door() -> Dictionary:
	var game: CrawlspaceGame = _game("vault")
	game.finished.connect(func(exit: CrawlspaceThing) -> void: _heard.append(exit.kind))
	var gate: CrawlspaceThing = game.level.find_thing("gate")
	var hinge: Node3D = gate.get_node("Door/Hinge")
	await _press([KEY_W, KEY_W, KEY_W])
	var before: Array = [game.level.party_place().x, roundi(hinge.rotation_degrees.y)]
	await _press([KEY_S, KEY_SPACE, KEY_W, KEY_W, KEY_W])
	var after: Array = [game.level.party_place().x, roundi(hinge.rotation_degrees.y)]
	var shows_ours: bool = gate.get_node("Leaf/Mesh").visible
	return {"before": before, "after": after, "shows_ours": shows_ours, "heard": _heard}


func own_kind_and_room() -> Dictionary:
	var level: CrawlspaceLevel = _level("hall")
	root.add_child(level)
	var torch: Node3D = level.find_thing("lamp").get_node("Torch")
	var painted: PackedStringArray = []
	for mesh: MeshInstance3D in level.find_children("Mesh", "MeshInstance3D"):
		if mesh.material_override != null:
			painted.append(mesh.get_parent().name)
	return {
		"fields":
		var_to_str([torch.radius, torch.lines, torch.props, torch.at, torch.path]).replace(
			"\n", ""
		),
		"position": str(torch.global_position),
		"painted": painted,
	}


func party_width() -> float:
	var level: CrawlspaceLevel = _level("deep/vault")
	root.add_child(level)
	return level.rules.bodies.party.width


func signals() -> PackedStringArray:
	var level: CrawlspaceLevel = _level("signals")
	root.add_child(level)
	for about: Dictionary in level.get_script().get_script_signal_list():
		if about.name not in ["changed", "time_passed"]:
			level.connect(about.name, _hear.bind(about.name))
	level.party_place()
	for move: String in "NEppEEEE":
		level.make_move(move)
	return _heard


## Goes to the cellar to pull a lever, saves there, and comes back in a game that has loaded that.
func two_sheets() -> Dictionary:
	var game: CrawlspaceGame = _game("upper")
	var seen: Dictionary = {"open_at_first": game.level.find_thing("gate").is_open}
	await _make(game, "EWW")
	seen.arrival = [game.level.sheet, game.level.party_place().x]
	await _make(game, "Ep")
	var saved: Dictionary = JSON.parse_string(JSON.stringify(game.save_state()))
	game.free()
	game = _game("upper")
	game.level_made.connect(func(made: CrawlspaceLevel) -> void: _heard.append(made.name))
	seen.loads = game.load_state(saved)
	await _make(game, "E")
	seen.back = [game.level.sheet, game.level.party_place().x]
	seen.open_at_last = game.level.find_thing("gate").is_open
	seen.levels_made = _heard
	seen.keys = game.level.inventory()["keys"]
	var level: CrawlspaceLevel = _level("cellar")
	seen.loads_another_sheets_state = level.load_state(game.level.save_state())
	level.free()
	return seen


## The manual's free body is pushed east.
func free_movement() -> Array:
	var level: CrawlspaceLevel = _level("free")
	level.fights_on_arrival = false
	var body: CharacterBody3D = load("res://player.gd").new()
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.position.y = 1.0
	body.add_child(shape)
	level.add_child(body)
	root.add_child(level)
	var seen: Array = [await _push_east(level, body), level.use_thing(level.find_thing("stairs"))]
	seen.append(level.kill_pack(level.find_thing("boss")))
	seen.append(level.kill_pack(level.find_thing("boss")))
	seen.append(await _push_east(level, body))
	seen.append(level.use_thing(level.find_thing("locked")))
	seen.append(await _push_east(level, body))
	seen.append(level.use_thing(level.find_thing("stairs")))
	seen.append(await _push_east(level, body))
	return seen


## A diagonal into a pit, past a plate, and then over that plate twice.
func corners_and_plates() -> Array:
	var level: CrawlspaceLevel = _level("corner")
	root.add_child(level)
	level.fired.connect(_hear.bind("fired"))
	var key: CrawlspaceThing = level.find_thing("key")
	key.acted.connect(key.queue_free)
	var seen: Array = [level.enter_square(Vector3i(2, 1, 1)), str(level.party_place())]
	for move: String in "EWSNE":
		level.make_move(move)
		await _ticks(2)
	level.look = CrawlspaceLook.new()
	root.add_child(level.duplicate())
	return seen + [_heard, level.things().size(), level.inventory()["keys"]]


func load_during_a_step() -> Array:
	var game: CrawlspaceGame = _game("lair")
	var party: CrawlspaceParty = game.level.get_node("Party")
	party.strayed.connect(_hear.bind("strayed"))
	var saved: Dictionary = game.level.save_state()
	party.perform("E")
	await _ticks(4)
	game.level.load_state(saved)
	await _ticks(60)
	return [game.level.party_place().x, game.level.place_at(party.position).x, _heard]


## Whether any of them loads, or changes the game.
func damaged_saves() -> Array:
	var game: CrawlspaceGame = _game("upper")
	await _make(game, "E")
	var good: Dictionary = game.save_state()
	var loads: bool = false
	for bad: Variant in [null, 5, "x", [1], "1,0"]:
		for key: String in ["mechanisms", "at", "bits"]:
			loads = game.level.load_state(game.level.save_state().merged({key: bad}, true)) or loads
		for key: String in ["sheet", "levels"]:
			loads = game.load_state(good.merged({key: bad}, true)) or loads
	return [loads or game.load_state(good.merged({"fired": null}, true)), game.save_state() == good]


func charge() -> Dictionary:
	var game: CrawlspaceGame = _game("lair")
	var packs: CrawlspacePacks = game.level.get_node("Packs")
	packs.caught.connect(func(monster: String, _pack: Node) -> void: _heard.append(monster))
	await _make(game, "........")
	var waiting: Array = packs.places().map(_parts)
	await _make(game, "EEEEE")
	return {"waiting": waiting, "caught_by": _heard, "left": packs.places().size()}


func _hear(...parts: Array) -> void:
	var words: PackedStringArray = [parts.pop_back()]
	for part: Variant in parts:
		words.append(part.address if part is CrawlspaceThing else str(part))
	_heard.append(" ".join(words).strip_edges())


func _game(sheet: String) -> CrawlspaceGame:
	var game: CrawlspaceGame = CrawlspaceGame.new()
	var own: String = "res://%s.tscn" % sheet
	game.first_level = load(own if ResourceLoader.exists(own) else "res://%s.sheet.toml" % sheet)
	root.add_child(game)
	return game


func _make(game: CrawlspaceGame, moves: String) -> void:
	for move: String in moves:
		game.level.make_move(move)
		await _ticks(2)


func _press(keys: Array[Key]) -> void:
	for key: Key in keys:
		var event: InputEventKey = InputEventKey.new()
		event.physical_keycode = key
		event.pressed = true
		root.push_input(event)
		await _ticks(60)


func _push_east(level: CrawlspaceLevel, body: CharacterBody3D) -> int:
	for _tick: int in 400:
		body.velocity.x = 5.0
		await physics_frame
	return level.party_place().x
