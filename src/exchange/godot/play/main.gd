extends "res://addons/crawlspace/game.gd"
## What `crawlspace play` runs. It builds each level as it is needed, so nothing is imported.
##
## Its arguments are the program, the first sheet and "x,y,floor". That sheet lies compiled beside
## this script, since it may not have been saved.

const Builder := preload("res://addons/crawlspace/builder.gd")
const Compiler := preload("res://addons/crawlspace/compiler.gd")

const FIRST_LEVEL: String = "res://first.level"

var _program: String = OS.get_cmdline_user_args()[0]
var _first_sheet: String = OS.get_cmdline_user_args()[1]
var _compiled: Dictionary[String, PackedByteArray] = {}


func _ready() -> void:
	var sky: Sky = Sky.new()
	sky.sky_material = ProceduralSkyMaterial.new()
	var world: WorldEnvironment = WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_SKY
	world.environment.sky = sky
	world.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	world.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	add_child(world)
	_compiled[_first_sheet] = FileAccess.get_file_as_bytes(FIRST_LEVEL)
	var from: PackedFloat64Array = OS.get_cmdline_user_args()[2].split_floats(",")
	var first: Level = _instantiate(_first_sheet)
	_swap_in(first, Level.Play.to_place(from))


func _unhandled_key_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key.pressed and key.keycode == KEY_ESCAPE:
		get_tree().quit()
	elif key.pressed and not key.echo and key.keycode == KEY_R:
		get_tree().reload_current_scene()


func _instantiate(path: String) -> Level:
	if _compiled.get(path, PackedByteArray()).is_empty():
		_compiled[path] = Compiler.compile(_program, path)
	if _compiled[path].is_empty():
		return null
	return Builder.new(_compiled[path]).build(path)


## As in the proof, since the play may begin in the middle of a game.
func _has_fired(_folder: String, _link: String) -> bool:
	return true


func _more_keys() -> String:
	return "      R  restart      Esc  quit"
