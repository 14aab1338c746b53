class_name CrawlspaceGame
extends Node3D
## Plays several sheets as one game. It follows exits to other sheets, keeps each level as the party
## left it, and opens the doors that wait for a trigger in another sheet.

## A level has been made, and the party is about to arrive. Connect to its signals here.
signal level_made(level: Level)
## A level has been put in the tree, and the party is in it.
signal level_entered(level: Level)
## The party has come to an exit that leads to no other sheet.
signal finished(exit: Thing)

const Hud := preload("hud.gd")
const Level := preload("level.gd")
const Packs := preload("packs.gd")
const Party := preload("party.gd")
const Thing := preload("thing.gd")

const EXTENSION: String = ".sheet.toml"

## The sheet that the game begins in, or a scene that inherits from it.
@export var first_level: PackedScene
## Scenes that inherit from other sheets, and take their place. The key is the sheet's name.
@export var own_levels: Dictionary[String, PackedScene] = {}
## Turn it off to bring a player and monsters of your own.
@export var has_party: bool = true
## Turn it off if your game has fights of its own, and call the level's kill_pack when one is won.
@export var fights_on_arrival: bool = true

var level: Level

var _first_file: String
## The state of each level that it has left, by its file.
var _left: Dictionary = {}
## Each "folder/sheet/id" that has fired.
var _fired: Dictionary[String, bool] = {}
var _party: Party
var _hud: Hud


func _ready() -> void:
	var first: Level = _level_from(first_level, "The First Level of %s" % name)
	if first != null:
		_first_file = first.file
		first.free()
		enter(_first_file)


## Takes the party to a sheet: onto the thing with this id, or else to where it last was there, or
## else to the start. If it cannot, it says why and returns false.
func enter(path: String, id: String = "") -> bool:
	var left: Dictionary = _left.duplicate()
	if level != null:
		left[level.file] = level.save_state()
	var next: Level = _restore(path, left)
	if next == null:
		return false
	var arrival: Thing = next.find_thing(id)
	var can_do_without: bool = id.is_empty() and (next.rules.start != null or left.has(path))
	if arrival == null and not can_do_without:
		var wanted: String = "a start to stand on" if id.is_empty() else "the id `%s`" % id
		push_error("%s does not have %s." % [path, wanted])
		next.free()
		return false
	_left = left
	_swap_in(next, Vector3i.ZERO if arrival == null else arrival.place)
	return true


## The state of every level so far, as data that JSON can hold.
func save_state() -> Dictionary:
	var levels: Dictionary = _left.duplicate(true)
	levels[level.file] = level.save_state()
	return {"sheet": level.file, "levels": levels, "fired": _fired.keys()}


## Takes up a saved game. It changes nothing and returns false if any of its levels does not fit.
func load_state(state: Dictionary) -> bool:
	if state.get("levels") is not Dictionary or state.get("fired") is not Array:
		return false
	if not state.levels.has(state.get("sheet")):
		return false
	for path: Variant in state.levels:
		var trial: Level = _restore(str(path), state.levels)
		if trial == null:
			return false
		trial.free()
	_left = state.levels.duplicate(true)
	_fired.clear()
	for trigger: Variant in state.fired:
		_fired[str(trigger)] = true
	_swap_in(_restore(state.sheet, _left), Vector3i.ZERO)
	return true


## A new level for a sheet, or null.
func _instantiate(path: String) -> Level:
	var scene: PackedScene = own_levels.get(path.get_file().trim_suffix(EXTENSION))
	if path == _first_file:
		scene = first_level
	if scene == null and path.ends_with(EXTENSION) and ResourceLoader.exists(path):
		scene = load(path)
	return _level_from(scene, path)


func _level_from(scene: PackedScene, called: String) -> Level:
	var node: Node = null if scene == null else scene.instantiate()
	if node is Level:
		return node
	push_error("%s is not an imported sheet, nor a scene that inherits from one." % called)
	if node != null:
		node.free()
	return null


func _has_fired(folder: String, link: String) -> bool:
	return _fired.has(folder.path_join(link))


func _more_keys() -> String:
	return ""


func _restore(path: String, states: Dictionary) -> Level:
	var restored: Level = _instantiate(path)
	if restored == null or not states.has(path):
		return restored
	if states[path] is not Dictionary or not restored.load_state(states[path]):
		push_error("The saved state of %s does not fit the sheet as it is now." % path)
		restored.free()
		return null
	return restored


## With an `arrival` of zero, the party stays where that level has it.
func _swap_in(next: Level, arrival: Vector3i) -> void:
	if level != null:
		remove_child(level)
		level.queue_free()
	level = next
	level.fights_on_arrival = fights_on_arrival
	level.fired.connect(_note_fired)
	level.exited.connect(_follow_exit.bind(level), CONNECT_DEFERRED)
	_open_waiting_doors()
	level_made.emit(level)
	if arrival != Vector3i.ZERO:
		level.put_party(arrival)
	add_child(level)
	if has_party:
		_party = Party.new()
		var packs: Packs = Packs.new()
		_party.name = "Party"
		packs.name = "Packs"
		level.add_child(_party)
		level.add_child(packs)
		_hud = Hud.new(level, _party, packs, _more_keys())
		level.add_child(_hud)
	level_entered.emit(level)


func _note_fired(trigger: Thing) -> void:
	if trigger.entry.id != null:
		_fired[level.file.get_base_dir().path_join(level.sheet).path_join(trigger.entry.id)] = true
		# A sheet may name itself.
		_open_waiting_doors()


func _open_waiting_doors() -> void:
	for link: String in level.rules.elsewhere:
		if _has_fired(level.file.get_base_dir(), link):
			level.fire_elsewhere(link)


func _follow_exit(exit: Thing, to: String, from: Level) -> void:
	if has_party and _party.is_busy:
		await _party.performed
	if from != level:
		return
	if to.is_empty():
		finished.emit(exit)
		return
	var path: String = level.file.get_base_dir().path_join(to.get_base_dir() + EXTENSION)
	if not enter(path, to.get_file()) and has_party:
		_hud.tell("It leads to %s, which cannot be entered. `crawlspace check` says why." % to)
