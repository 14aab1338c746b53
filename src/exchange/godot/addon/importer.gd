@tool
extends EditorImportPlugin
## Imports a sheet as a scene.

const Builder := preload("builder.gd")
const Compiler := preload("compiler.gd")
const ImportRecord := preload("import_record.gd")

const SETTING: String = "crawlspace/import/program"
const NOT_ON_PATH: String = (
	"%s is not imported, because the program `crawlspace` is not on Godot's PATH. Install it, or "
	+ "give its path as Crawlspace > Import > Program in the Editor Settings or the Project Settings."
)
const NOT_THERE: String = (
	"%s is not imported, because there is no program at %s. "
	+ "Mend Crawlspace > Import > Program in the Editor Settings or the Project Settings."
)

var record: ImportRecord


## The path that a setting gives, or else where it is on the PATH, or else nothing.
static func find_program() -> String:
	var own: String = EditorInterface.get_editor_settings().get_setting(SETTING)
	var shared: String = ProjectSettings.get_setting(SETTING, "")
	for setting: String in [own, shared]:
		if not setting.is_empty():
			return ProjectSettings.globalize_path(setting)
	var is_windows: bool = OS.get_name() == "Windows"
	for folder: String in OS.get_environment("PATH").split(";" if is_windows else ":", false):
		var path: String = folder.path_join("crawlspace.exe" if is_windows else "crawlspace")
		if FileAccess.file_exists(path):
			return path
	return ""


func _get_importer_name() -> String:
	return "crawlspace.sheet"


func _get_visible_name() -> String:
	return "Crawlspace level"


func _get_recognized_extensions() -> PackedStringArray:
	return ["sheet.toml"]


func _get_save_extension() -> String:
	return "scn"


func _get_resource_type() -> String:
	return "PackedScene"


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _can_import_threaded() -> bool:
	return false


func _import(
	sheet: String,
	save_path: String,
	_options: Dictionary,
	_variants: Array[String],
	_generated: Array[String]
) -> Error:
	var program: String = find_program()
	record.note(sheet, program)
	if program.is_empty():
		push_error(NOT_ON_PATH % sheet)
		return ERR_UNCONFIGURED
	if not FileAccess.file_exists(program):
		push_error(NOT_THERE % [sheet, program])
		return ERR_UNCONFIGURED
	var bytes: PackedByteArray = Compiler.compile(program, ProjectSettings.globalize_path(sheet))
	if bytes.is_empty():
		return ERR_PARSE_ERROR

	var builder: Builder = Builder.new(bytes)
	builder.report_faults()
	var level: Node = builder.build(sheet)
	var scene: PackedScene = PackedScene.new()
	var error: Error = scene.pack(level)
	level.free()
	if error != OK:
		return error
	return ResourceSaver.save(scene, "%s.%s" % [save_path, _get_save_extension()])
